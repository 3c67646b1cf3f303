// "git.sign": the user's signature on one commit or tag.

#include "engine/sandbox/BrokerJob.h"

#include "engine/actions/Action.h"
#include "engine/approvals/Wording.h"
#include "engine/base/Emphasis.h"
#include "engine/base/Text.h"
#include "engine/crypto/Sha256.h"
#include "engine/sandbox/GitSigner.h"

#include <re2/re2.h>

namespace cordon {

class Broker::SigningJob final : public Job {
public:
    using Job::Job;

private:
    [[nodiscard]] std::string deed() const override { return "sign it on the host"; }

    void begin() override
    {
        // The same key may sign anything else, such as a release or a login.
        static const RE2 form{
            R"(^(tree [0-9a-f]{40,64}\n(?:parent|author) |object [0-9a-f]{40,64}\ntype ))",
            RE2::Latin1};
        const std::string object = bytesOf("request");
        const std::size_t message = object.find("\n\n");
        if (!RE2::PartialMatch(object, form) || message == std::string::npos
            || object.find('\0') != std::string::npos)
            throw Error{ErrorCode::InvalidInput, "it is neither a commit nor a tag"};
        const std::string kind = object.starts_with("tree") ? "commit" : "tag";
        const std::string subject = object.substr(
            message + 2, std::min<std::size_t>(object.find('\n', message + 2) - message - 2, 200));
        const GitSigner signer{m_broker.m_record.spec};
        if (!signer.obstacle().empty())
            throw Error{ErrorCode::Unavailable, signer.obstacle()};
        m_event.action = "git.sign";
        m_event.resourceType = "git_" + kind;
        m_event.resourceName = validUtf8(subject);
        m_params["sha256"] = toHex(sha256(object));
        if (const std::string denial = denialOf(policy().traffic, m_event.action); !denial.empty())
            return refuse(denial);

        const std::string summary =
            "sign the " + kind + ' ' + emphasised(subject) + " with your key";
        ask({.action = m_event.action,
             .reason = "your signature vouches for all that it holds",
             .detail = object,
             .summary = summary},
            [=, this](const Answer& answer) {
                if (answer.status == ApprovalStatus::Approved)
                    sign(signer, object);
                else
                    refuseUnapproved(plainSummary(summary), answer);
            });
    }

    void sign(const GitSigner& signer, const std::string& object)
    {
        const auto signature = std::make_shared<std::string>();
        m_broker.m_services.starter.run(
            [=, folder = m_broker.m_services.paths.socketFolder()] {
                *signature = signer.sign(object, folder);
            },
            step([this, signature](const Error* failure) {
                if (failure != nullptr)
                    return fail(failure->what());
                record(ResultStatus::Success);
                finish({{"reply", *signature}});
            }));
    }
};

std::unique_ptr<Broker::Job> Broker::makeSigningJob(Broker& broker, const Call& call)
{
    return std::make_unique<SigningJob>(broker, call);
}

} // namespace cordon
