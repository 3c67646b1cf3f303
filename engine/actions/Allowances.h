#pragma once

#include "engine/actions/Finding.h"

#include <map>

namespace cordon {

/// Of a fixed size, whatever the guest put in the name.
[[nodiscard]] std::string allowanceKey(const Endpoint& endpoint, const std::string& name);

/// What a sandbox's approvals still cover. One action can take several requests: a second try with
/// credentials, or an image's layers. Nothing here outlasts five minutes.
class Allowances {
public:
    struct Allowance {
        std::string approval;
        TimePoint until;
    };
    /// Gets the refusal of the prompt that it waited for, or nothing if it should look again.
    using Waiter = std::function<void(const std::string& refusal)>;

    explicit Allowances(Loop& loop, Clock clock = systemNow)
        : m_loop{loop}, m_clock{std::move(clock)}
    {
    }

    [[nodiscard]] Allowance fresh(std::string approval) const;
    void open(const std::string& key, Allowance allowance);
    [[nodiscard]] std::optional<Allowance> find(const std::string& key, bool usesUp);

    /// True if a prompt that would open the key is up already, and `waiter` will be called.
    /// Otherwise the caller is to ask, and to call settle().
    [[nodiscard]] bool waitFor(const std::string& key, Waiter waiter);
    void settle(const std::string& key, const std::string& refusal);

    void announce(const std::string& key, Recognition what);
    [[nodiscard]] std::optional<Recognition> announced(const std::string& key) const;

    /// Runs `step` in a few seconds, unless the key is used up first.
    void unlessUsed(const std::string& key, Callback step);

private:
    Loop& m_loop;
    Clock m_clock;
    std::map<std::string, Allowance> m_open;
    std::map<std::string, std::vector<Waiter>> m_waiters;
    std::map<std::string, std::pair<Recognition, TimePoint>> m_announced;
    std::map<std::string, Timer> m_unlessUsed;
};

} // namespace cordon
