#pragma once

#include "engine/inspect/Overseer.h"

#include <map>

namespace cordon {

class DaemonLink;

/// The Overseer of a real sandbox. It must outlive its tickets.
class DaemonOverseer final : public Overseer {
public:
    using Tell = std::function<void(const std::string& notice)>;
    /// How much the sandbox has sent to a host.
    using SentTo = std::function<std::uint64_t(const Endpoint&)>;

    DaemonOverseer(DaemonLink& daemon, Tell tell, SentTo sentTo);

    [[nodiscard]] Ticket ask(Question question,
                             std::function<void(const Consent&)> onAnswer) override;
    [[nodiscard]] Ticket call(const std::string& method, Json params, Result onResult) override;
    void listen(const std::string& method, std::function<void(const Json&)> listener) override;
    void record(Json event) override;
    void tell(const std::string& notice) override { m_tell(notice); }

    /// Whenever the daemon may have come or gone.
    void notePresence();
    /// To those who listen for it.
    void deliver(const std::string& method, const Json& params) const;

private:
    struct Pending {
        std::string method;
        std::shared_ptr<const Json> params;
        Result onResult;
    };

    void send(std::uint64_t number);
    void drop(std::uint64_t number);

    DaemonLink& m_daemon;
    Tell m_tell;
    SentTo m_sentTo;
    std::map<std::uint64_t, Pending> m_pending;
    std::multimap<std::string, std::function<void(const Json&)>> m_listeners;
    std::uint64_t m_count = 0;
    bool m_present = false;
};

} // namespace cordon
