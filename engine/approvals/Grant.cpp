#include "engine/approvals/Grant.h"

#include "engine/base/Text.h"
#include "engine/crypto/Fields.h"
#include "engine/crypto/Sha256.h"

#include <array>

namespace cordon {

std::string_view nameOf(Scope scope)
{
    constexpr std::array names{"once", "sandbox", "project"};
    return names.at(static_cast<std::size_t>(scope));
}

Scope scopeNamed(std::string_view name)
{
    for (const Scope scope : {Scope::Once, Scope::Sandbox, Scope::Project}) {
        if (nameOf(scope) == asciiLower(name))
            return scope;
    }
    throw Error{ErrorCode::InvalidInput,
                "no scope is named \"" + printable(name) + "\"; use once, sandbox or project"};
}

std::string hashOfRequest(const std::string& id, const ApprovalRequest& request)
{
    std::string fields = packFields({"cordon-request-1", id, request.subject.id, request.action,
                                     request.resourceType, request.resourceName, request.reason,
                                     request.process, toHex(sha256(request.detail))});
    if (!request.summary.empty())
        fields += packFields({request.summary});
    return toHex(sha256(fields));
}

std::string Grant::message() const
{
    return packFields({"cordon-approval-1", requestHash, nameOf(scope), by, formatTime(time),
                       formatTime(validUntil)});
}

bool Grant::allows(const std::string& hash, std::string_view publicKey, TimePoint now) const
{
    return requestHash == hash && now < validUntil && isSignedBy(publicKey, message(), signature);
}

} // namespace cordon
