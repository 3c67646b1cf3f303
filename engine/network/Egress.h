#pragma once

#include "engine/audit/Event.h"
#include "engine/network/Internet.h"
#include "engine/policy/Policy.h"

#include <memory>

namespace cordon {

class Approvals;
class AuditLog;
class Loop;
class RuleStore;

struct ConnectRequest {
    Subject subject;
    std::string projectKey;
    std::shared_ptr<const Policy> policy;
    bool denyOnAsk = false;
    std::string host; ///< Raw, from the guest.
    std::uint16_t port = 0;
    std::string process; ///< Raw, from the guest.
};

/// The engine's half of the network gate: for each connection of a guest it decides, asks,
/// resolves, dials, and records one event. It belongs to the loop's thread; what it is given must
/// outlive it.
class Egress {
public:
    /// How many of a sandbox's connections may be held or dialling at once.
    static constexpr std::size_t maxOpenPerSandbox = 512;

    /// A connected, non-blocking socket; or an empty one, and sentences for the agent.
    using Done = std::function<void(Fd socket, const std::string& refusal, ResultStatus result)>;

    Egress(Loop& loop, AuditLog& log, Approvals& approvals, RuleStore& rules,
           Internet internet = {});
    Egress(const Egress&) = delete;
    Egress& operator=(const Egress&) = delete;
    /// What is open is recorded as failed. Callbacks no longer run.
    ~Egress();

    /// `done` runs once, from the loop, never from inside this call.
    void connect(ConnectRequest request, Done done);

private:
    class Attempt;
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace cordon
