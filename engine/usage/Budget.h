#pragma once

#include "engine/inspect/Overseer.h"

#include <list>

namespace cordon {

/// A sandbox's tokens of the day, in UTC, against its limit.
class Budget {
public:
    using OnConsent = std::function<void(const Consent&)>;

    /// After a no, calls are refused for this long without another question.
    static constexpr Duration quietTime = std::chrono::minutes{1};

    /// A `limit` of 0 is none. `overseer` must outlive it, and it must outlive its tickets.
    Budget(Overseer& overseer, std::uint64_t limit, Clock clock);

    /// Whether a call may go at once.
    [[nodiscard]] bool admits();
    /// The words for the agent, if a call is to be refused at once.
    [[nodiscard]] std::optional<std::string> refusal() const;
    /// For a call that is neither. All that wait share one question. `onConsent` runs from the
    /// loop.
    [[nodiscard]] Ticket await(const Endpoint& host, const std::string& process,
                               OnConsent onConsent);

    void spend(std::uint64_t tokens);

private:
    void startDay();
    void load();
    void ask();
    void answer(const Consent& consent);

    Overseer& m_overseer;
    std::uint64_t m_limit;
    Clock m_clock;
    TimePoint m_day;
    /// Empty until the engine has said what earlier runs of this day used.
    std::optional<std::uint64_t> m_used;
    std::uint64_t m_ceiling = 0;
    TimePoint m_quietUntil;
    std::string m_refusal;
    /// Of the latest call that waits.
    Endpoint m_host;
    std::string m_process;
    std::list<std::weak_ptr<OnConsent>> m_waiting;
    /// The load or the question, which those who wait keep alive.
    std::weak_ptr<Ticket> m_open;
};

} // namespace cordon
