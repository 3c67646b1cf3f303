#include "engine/serve/Dialect.h"

#include "engine/base/Text.h"

#include <algorithm>

namespace cordon {

Error currentFailure()
try {
    throw;
} catch (const Json::exception& error) {
    return {ErrorCode::InvalidInput, std::string{"the request is malformed: "} + error.what()};
} catch (...) {
    return toError(std::current_exception());
}

int httpStatusOf(const Error& error)
{
    // Not 502 or 503, which E2B's SDK would try again.
    const std::map<ErrorCode, int> statuses{
        {ErrorCode::InvalidInput, 400}, {ErrorCode::Protocol, 400}, {ErrorCode::Forbidden, 403},
        {ErrorCode::Policy, 403},       {ErrorCode::NotFound, 404}, {ErrorCode::Conflict, 409},
        {ErrorCode::Unsupported, 501},  {ErrorCode::Timeout, 504}};
    return statuses.contains(error.code()) ? statuses.at(error.code()) : 500;
}

void throwUnsupported(const std::string& what)
{
    throw Error{ErrorCode::Unsupported,
                "Cordon does not support " + printable(what.substr(0, 200))};
}

void throwUnsupported(const WebCall& call)
{
    throwUnsupported(call.request().method + " /" + join(call.parts(), "/"));
}

void requireOnly(const Json& object, std::initializer_list<std::string_view> members)
{
    if (!object.is_object())
        throw Error{ErrorCode::InvalidInput, "the request must be a JSON object"};
    for (const auto& [name, value] : object.items()) {
        if (!value.empty() && value != false && std::ranges::count(members, name) == 0)
            throwUnsupported(name
                             + "; the user's policy and options decide what a sandbox is like");
    }
}

void requireOrdinaryUser(const std::string& name)
{
    if (!name.empty() && name != "user" && name != "agent" && name != "1000")
        throwUnsupported("working as " + name + "; use sudo, if the user's policy gives it");
}

Leases::Texts textsIn(const Json& object, const char* member)
{
    const Json texts = object.value(member, Json{});
    return texts.is_null() ? Leases::Texts{} : texts.get<Leases::Texts>();
}

Duration durationIn(const Json& object, const char* member, Duration unit, Duration otherwise)
{
    const Json count = object.value(member, Json{});
    if (count.is_null())
        return otherwise;
    if (!count.is_number_unsigned())
        throw Error{ErrorCode::InvalidInput, std::string{member} + " must be a whole number"};
    const auto most = static_cast<std::uint64_t>(std::chrono::years{1} / unit);
    return unit * static_cast<std::int64_t>(std::min(count.get<std::uint64_t>(), most));
}

void sendGuestFile(WebCall& call, const GuestFiles& files, const std::string& path,
                   std::uint64_t offset, std::uint64_t maxBytes)
{
    call.prepare(200, "application/octet-stream");
    const auto send = [&call](std::string_view bytes) {
        if (!call.write(bytes))
            throw Error{ErrorCode::Unavailable, "the client has gone"};
    };
    files.read(path, send, offset, maxBytes);
    call.write({}, true);
}

} // namespace cordon
