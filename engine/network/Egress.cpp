#include "engine/network/Egress.h"

#include "engine/approvals/Approvals.h"
#include "engine/audit/AuditLog.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/network/Dial.h"
#include "engine/network/RuleEvents.h"
#include "engine/policy/Decision.h"

#include <list>
#include <map>

namespace cordon {
namespace {

constexpr std::size_t resolverThreads = 8;
constexpr std::size_t maxProcessBytes = 1024;
constexpr std::size_t maxBadHostBytes = 255;

} // namespace

struct Egress::State {
    State(Loop& itsLoop, AuditLog& itsLog, Approvals& itsApprovals, RuleStore& itsRules,
          Internet itsInternet);

    Loop& loop;
    AuditLog& log;
    Approvals& approvals;
    RuleStore& rules;
    Internet internet;
    Worker resolver;
    /// By sandbox. Destroyed before the resolver, which then skips their lookups.
    std::map<std::string, std::list<Attempt>> open;
};

/// One connection, from the guest's request to its event. Each step ends by waiting for the next,
/// or in finish(), which destroys the attempt.
class Egress::Attempt {
public:
    Attempt(State& state, ConnectRequest request, Done done)
        : m_state{state}, m_request{std::move(request)}, m_done{std::move(done)},
          m_timer{state.loop}
    {
        m_request.process = validUtf8(m_request.process.substr(0, maxProcessBytes));
        m_event = {.subject = m_request.subject,
                   .source = Source::Agent,
                   .action = "network.connect",
                   .resourceType = "host",
                   .resourceName = validUtf8(m_request.host.substr(0, maxBadHostBytes)) + ':'
                                   + std::to_string(m_request.port)};
    }

    void start(std::list<Attempt>::iterator place, bool crowded)
    {
        m_place = place;
        m_timer.start({}, step([this, crowded] { decideByName(crowded); }));
    }

    void recordAbandoned() { record(ResultStatus::Failed, "The engine stopped."); }

private:
    /// Does nothing once the attempt is gone, and fails the connection if `function` throws.
    template <typename Function>
    struct Step {
        Attempt* attempt;
        std::weak_ptr<void> alive;
        Function function;

        template <typename... Arguments>
        void operator()(Arguments&&... arguments) const
        {
            try {
                if (!alive.expired())
                    function(std::forward<Arguments>(arguments)...);
            } catch (const std::exception& error) {
                if (alive.expired())
                    throw; // From the caller's own callback.
                attempt->fail(error.what());
            }
        }
    };

    template <typename Function>
    Step<Function> step(Function function)
    {
        return {this, m_lifetime.token(), std::move(function)};
    }

    void decideByName(bool crowded)
    {
        try {
            m_endpoint = makeEndpoint(m_request.host, m_request.port);
        } catch (const Error& error) {
            refuse(error.what(), "Check the address.");
            return;
        }
        m_event.resourceName = m_endpoint.text();
        if (!m_request.policy)
            throw Error{ErrorCode::Policy, "the sandbox has no policy"};
        m_decision = decide(*m_request.policy, m_endpoint,
                            {m_state.rules.rulesFor(m_request.subject.id, m_request.projectKey),
                             m_state.internet.ownAddresses()});
        if (m_decision.verdict == Verdict::Deny)
            refuseByPolicy();
        else if (crowded)
            fail("too many connections of this sandbox are waiting");
        else if (m_decision.verdict == Verdict::Allow)
            resolve();
        else if (m_request.denyOnAsk)
            refuseUnasked();
        else
            ask();
    }

    void refuseUnasked()
    {
        m_event.approvalStatus = ApprovalStatus::Denied;
        m_event.approvalTime = m_state.log.now();
        refuse("it needs approval (" + m_decision.reason + "), and --on-ask deny is set",
               "If you need it, ask the user to add it to network.allow.");
    }

    void ask()
    {
        ApprovalRequest request{.subject = m_request.subject,
                                .action = m_event.action,
                                .resourceType = m_event.resourceType,
                                .resourceName = m_event.resourceName,
                                .reason = m_decision.reason,
                                .process = m_request.process,
                                .scopes = {Scope::Once},
                                .timeout = m_request.policy->limits.approvalTimeout};
        if (m_decision.routed)
            request.reason += "; its route leads to " + m_decision.target.text();
        if (mayBeGranted(*m_request.policy, m_endpoint))
            request.scopes = {Scope::Once, Scope::Sandbox, Scope::Project};
        m_state.approvals.ask(std::move(request),
                              step([this](const Answer& answer) { onAnswer(answer); }));
    }

    void onAnswer(const Answer& answer)
    {
        m_approvalId = answer.id;
        m_event.traceId = answer.traceId;
        m_event.approvalStatus = answer.status;
        m_event.approvalBy = answer.by;
        m_event.approvalTime = answer.time;
        if (answer.status == ApprovalStatus::Approved) {
            if (answer.scope != Scope::Once)
                addRule(answer);
            resolve();
        } else if (!answer.by.empty()) {
            const std::string words = printable(answer.reason);
            refuse("the user denied it" + (words.empty() ? "" : ", saying \"" + words + '"'),
                   "Do not retry or work around this; ask the user how to go on.");
        } else {
            refuse("it needs the user's approval, which did not come (" + answer.reason + ')',
                   "Ask the user to answer Cordon's prompt when you retry, or to add it to "
                   "network.allow.");
        }
    }

    /// One answer reaches every connection that it held, and the first of them makes the rule.
    void addRule(const Answer& answer)
    {
        const Subject& subject = m_request.subject;
        const bool forProject = answer.scope == Scope::Project;
        StoredRule rule{.scope = std::string{nameOf(answer.scope)},
                        .owner = forProject ? m_request.projectKey : subject.id,
                        .ownerName = forProject ? subject.project : subject.name,
                        .endpoint = m_endpoint,
                        .createdAt = answer.time,
                        .createdBy = answer.by};
        if (m_state.rules.has(rule))
            return;
        Event event;
        try {
            event = ruleEvent(m_state.rules.add(rule), "add");
        } catch (const std::exception& error) {
            // The yes still stands for this connection; the next one asks again.
            event = ruleEvent(rule, "add");
            event.result = ResultStatus::Failed;
            event.output = error.what();
        }
        event.subject = subject;
        event.traceId = answer.traceId;
        m_state.log.append(std::move(event), [] {});
    }

    void resolve()
    {
        if (!m_state.log.writable())
            throw Error{ErrorCode::Storage, "the audit log cannot be written"};
        const std::string& name = m_decision.target.host;
        if (const auto address = IpAddress::parse(name)) {
            dial({*address});
            return;
        }
        const auto found = std::make_shared<std::vector<IpAddress>>();
        m_timer.start(m_state.internet.resolveTimeout,
                      [this] { fail("the name's lookup took too long"); });
        m_state.resolver.run(
            [found, name, wanted = m_lifetime.token(), &internet = m_state.internet] {
                if (!wanted.expired())
                    *found = internet.resolve(name);
            },
            step([this, found](const Error* failure) {
                m_timer.cancel();
                if (failure)
                    fail(std::string{"the name was not found ("} + failure->what() + ')');
                else
                    dial(*found);
            }));
    }

    void dial(const std::vector<IpAddress>& addresses)
    {
        if (auto denial = checkAddresses(*m_request.policy, m_endpoint, addresses,
                                         m_state.internet.ownAddresses())) {
            m_decision = std::move(*denial);
            refuseByPolicy();
            return;
        }
        m_dial.emplace(m_state.loop, m_state.internet, addresses, m_decision.target.port,
                       step([this](Dial::Outcome outcome) {
                           m_address = outcome.address;
                           if (outcome.socket)
                               finish(ResultStatus::Success, {}, std::move(outcome.socket));
                           else
                               fail(outcome.failure);
                       }));
    }

    void refuseByPolicy()
    {
        refuse(m_decision.reason, "If you need it, ask the user to " + m_decision.remedy + '.');
    }

    void refuse(const std::string& why, const std::string& advice)
    {
        m_event.violation = Violation::Egress;
        finish(ResultStatus::Denied, "Cordon refused the connection to "
                                         + printable(m_event.resourceName) + ": " + why + ". "
                                         + advice);
    }

    void fail(const std::string& why)
    {
        finish(ResultStatus::Failed, "Cordon could not connect to "
                                         + printable(m_event.resourceName) + ": " + why
                                         + ". The policy did not refuse it; check the address, "
                                           "or try again later.");
    }

    void record(ResultStatus result, const std::string& output)
    {
        const auto orNull = [](const std::string& text) {
            return text.empty() ? Json{} : Json(text);
        };
        m_event.result = result;
        m_event.output = output;
        m_event.inputParams =
            dumpJson({{"rule", orNull(m_decision.rule)},
                      {"reason", orNull(m_decision.reason)},
                      {"route", orNull(m_decision.routed ? m_decision.target.text() : "")},
                      {"address", orNull(m_address)},
                      {"approval_id", orNull(m_approvalId)},
                      {"process", m_request.process},
                      {"reported_by_guest", Json::array({"process"})}});
        m_state.log.append(m_event);
    }

    void finish(ResultStatus result, const std::string& refusal, Fd socket = {})
    {
        record(result, refusal);
        const Done done = std::move(m_done);
        auto& open = m_state.open;
        const auto siblings = open.find(m_request.subject.id);
        siblings->second.erase(m_place);
        if (siblings->second.empty())
            open.erase(siblings);
        done(std::move(socket), refusal, result);
    }

    State& m_state;
    ConnectRequest m_request;
    Done m_done;
    std::list<Attempt>::iterator m_place;
    Event m_event;
    Endpoint m_endpoint;
    Decision m_decision;
    std::string m_approvalId;
    std::string m_address;
    Timer m_timer;
    std::optional<Dial> m_dial;
    Lifetime m_lifetime;
};

Egress::State::State(Loop& itsLoop, AuditLog& itsLog, Approvals& itsApprovals, RuleStore& itsRules,
                     Internet itsInternet)
    : loop{itsLoop}, log{itsLog}, approvals{itsApprovals}, rules{itsRules},
      internet{std::move(itsInternet)}, resolver{loop, resolverThreads}
{
}

Egress::Egress(Loop& loop, AuditLog& log, Approvals& approvals, RuleStore& rules, Internet internet)
    : m_state{std::make_unique<State>(loop, log, approvals, rules, std::move(internet))}
{
}

Egress::~Egress()
{
    for (auto& entry : m_state->open) {
        for (Attempt& attempt : entry.second)
            attempt.recordAbandoned();
    }
}

void Egress::connect(ConnectRequest request, Done done)
{
    std::list<Attempt>& open = m_state->open[request.subject.id];
    const bool crowded = open.size() >= maxOpenPerSandbox;
    const auto place = open.emplace(open.end(), *m_state, std::move(request), std::move(done));
    place->start(place, crowded);
}

} // namespace cordon
