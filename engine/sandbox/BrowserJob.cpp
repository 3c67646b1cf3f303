// "browser.open": a guest's link in the user's browser, with a way back for a sign-in.

#include "engine/sandbox/BrokerJob.h"

#include "engine/actions/Action.h"
#include "engine/agents/AgentChoices.h"
#include "engine/agents/AgentPolicy.h"
#include "engine/approvals/Wording.h"
#include "engine/base/Emphasis.h"
#include "engine/base/OrNull.h"
#include "engine/base/Text.h"
#include "engine/policy/Decision.h"
#include "engine/sandbox/WebLink.h"

#include <sys/wait.h>

#include <thread>

namespace cordon {

class Broker::BrowserJob final : public Job {
public:
    using Job::Job;

private:
    [[nodiscard]] std::string deed() const override { return "open the link"; }

    void begin() override
    {
        m_link = WebLink::parse(bytesOf("request"));
        const SandboxRecord& sandbox = m_broker.m_record;
        m_event.action = "browser.open";
        m_event.resourceType = "url";
        m_event.resourceName = m_link.page();
        m_params["callback_port"] = orNull(m_link.guestPort);
        const Decision decision = decide(policy(), m_link.endpoint);
        if (const std::string denial = denialOf(policy().traffic, m_event.action); !denial.empty())
            return refuse(denial);
        if (!m_link.leadsToGuest && decision.verdict == Verdict::Deny)
            return refuse("Cordon refused to open the link: " + decision.reason + '.');
        if (!sandbox.spec.agent.empty())
            noteSignIn(agentProfile(m_broker.m_services.paths, sandbox.spec.agent));

        const std::string summary = "open " + emphasised(m_link.page()) + " in your browser";
        ask({.action = m_event.action,
             .reason = "the page opens outside the sandbox, where you may be signed in",
             .detail = m_link.url,
             .summary = summary,
             .context = context()},
            [this, summary](const Answer& answer) {
                // Nothing was got round: a program that opens a link also prints it.
                if (answer.status != ApprovalStatus::Approved)
                    refuseUnapproved(plainSummary(summary), answer, Violation::None);
                else
                    prepareReturn();
            });
    }

    void noteSignIn(const AgentProfile& profile)
    {
        const auto covers = [this](const HostPattern& host) {
            return host.covers(m_link.endpoint);
        };
        if (m_link.guestPort && profile.signIn
            && std::ranges::any_of(profile.signIn->hosts, covers))
            m_signingIn = profile;
    }

    [[nodiscard]] std::vector<std::string> context() const
    {
        std::vector<std::string> sentences;
        if (m_link.guestPort) {
            sentences.push_back("For 10 minutes, port " + std::to_string(*m_link.guestPort)
                                + " of this computer then leads into the sandbox.");
        }
        if (m_signingIn) {
            sentences.push_back("This signs " + m_signingIn->title
                                + " in. Its login then counts in place of a stored key.");
        }
        return sentences;
    }

    void prepareReturn()
    {
        if (m_link.guestPort)
            m_broker.m_handlers.lendPort(*m_link.guestPort);
        if (!m_signingIn)
            return open();
        changeChoices(m_broker.m_services.paths, m_signingIn->name,
                      [](AgentChoices& choices) { choices.maySignIn = true; });
        m_params["signs_in"] = m_signingIn->name;
        m_broker.m_handlers.notify("sign_in", {{"keys", keysOf(*m_signingIn)}},
                                   step([this] { open(); }));
    }

    void open()
    {
        // It lasts as long as a browser that it had to start, so only a quick failure is seen.
        const auto launch = [url = m_link.url] {
            const Process opener{{.arguments = {requireProgram("xdg-open", "xdg-utils"), url},
                                  .folder = "/",
                                  .detached = true}};
            if (!opener.endsWithin(std::chrono::seconds{2}))
                std::thread{[id = opener.id()] { waitpid(id.pid, nullptr, 0); }}.detach();
            else if (opener.wait() != 0)
                throw Error{ErrorCode::Unavailable, "the host has no browser that works"};
        };
        m_broker.m_services.starter.run(
            launch, step([this](const Error* failure) {
                if (failure != nullptr) {
                    m_broker.m_handlers.notify(
                        "notice",
                        {{"text", "no browser opened, so open this yourself: " + m_link.url}},
                        [] {});
                    return fail(failure->what());
                }
                record(ResultStatus::Success);
                finish(Json::object());
            }));
    }

    WebLink m_link;
    std::optional<AgentProfile> m_signingIn;
};

std::unique_ptr<Broker::Job> Broker::makeBrowserJob(Broker& broker, const Call& call)
{
    return std::make_unique<BrowserJob>(broker, call);
}

} // namespace cordon
