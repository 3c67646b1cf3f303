#pragma once

#include "engine/commands/CommandRules.h"
#include "engine/inspect/Overseer.h"
#include "engine/wire/Packet.h"

#include <deque>

namespace cordon {

/// Decides the commands that a guest holds. That the guest asks at all, and obeys, is its own
/// doing: nothing on the host rests on it.
class CommandGate {
public:
    /// How many commands may wait for the user.
    static constexpr std::size_t maxWaiting = 32;

    struct Handlers {
        /// A packet for the guest.
        std::function<void(const std::string& packet)> send;
        /// The guest's Exec report, and what the rules add to its event.
        std::function<void(const Json& exec, Json event)> record;
    };

    /// `overseer` must outlive this.
    CommandGate(Overseer& overseer, std::vector<NamedRule> rules, Handlers handlers);

    [[nodiscard]] std::vector<std::string> programs() const { return restrictedPrograms(m_rules); }
    /// False if the report is not about a held command. Throws on one that is malformed.
    bool take(const Packet& report);
    /// Withdraws every question.
    void closeAll() { m_waiting.clear(); }

private:
    struct Held;
    using HeldPtr = std::shared_ptr<Held>;

    /// One command may be several execs of one process: a search along PATH that goes on after a
    /// refusal, or a script and then its interpreter. They share the first one's fate.
    struct Precedent {
        std::uint32_t pid = 0;
        std::string digest;
        std::vector<std::string> paths;
        bool started = false;
    };

    void decide(const HeldPtr& held);
    [[nodiscard]] Precedent* precedentFor(const Held& held);
    void ask(const HeldPtr& held, const NamedRule& rule);
    void conclude(const Held& held, const NamedRule* rule, const Consent& consent);

    Overseer& m_overseer;
    std::vector<NamedRule> m_rules;
    Handlers m_handlers;
    std::map<std::uint32_t, Ticket> m_waiting;
    std::deque<Precedent> m_precedents;
};

} // namespace cordon
