#include "engine/api/Parameters.h"
#include "engine/audit/AuditApi.h"
#include "engine/base/Json.h"
#include "engine/base/JsonMembers.h"
#include "engine/base/Text.h"
#include "engine/base/TypedTime.h"

#include <algorithm>

namespace cordon {
namespace {

constexpr std::int64_t maxSeq = std::numeric_limits<std::int64_t>::max();
constexpr std::size_t maxActions = 100;

std::string textOf(const Json& given, const char* name)
{
    std::string value = given.is_string() ? given.get<std::string>() : "";
    if (value.empty() || value.find('\0') != std::string::npos)
        throw Error{ErrorCode::InvalidInput, std::string{name} + " must be text, and not empty"};
    return value;
}

std::string oneOf(const AuditRequest& request, const char* name,
                  const std::vector<std::string>& words)
{
    std::string word = asciiLower(trimmed(request.text(name)));
    if (request.has(name) && std::ranges::count(words, word) == 0)
        throw Error{ErrorCode::InvalidInput,
                    std::string{name} + " must be one of " + join(words, ", ")};
    return word;
}

/// One, or a list. "git.*" means what "git" does.
std::vector<std::string> actionsIn(const Json& given)
{
    if (given.size() > maxActions || given.empty())
        throw Error{ErrorCode::InvalidInput, "name 1 to 100 actions"};
    std::vector<std::string> actions;
    for (const Json& item : given) {
        for (const std::string& part : split(textOf(item, "action"), ',')) {
            std::string action = asciiLower(trimmed(part));
            action.resize(action.size()
                          - (action.ends_with(".*")  ? 2
                             : action.ends_with('.') ? 1
                                                     : 0));
            if (action.empty() || action.find('*') != std::string::npos) {
                throw Error{ErrorCode::InvalidInput,
                            '"' + printable(part)
                                + "\" is not an action such as git.push, or a family such as git"};
            }
            actions.push_back(std::move(action));
        }
    }
    if (actions.empty() || actions.size() > maxActions)
        throw Error{ErrorCode::InvalidInput, "name 1 to 100 actions"};
    return actions;
}

} // namespace

bool AuditRequest::has(const char* name) const
{
    return isGiven(*params, name);
}

std::string AuditRequest::text(const char* name) const
{
    return has(name) ? textOf(params->at(name), name) : "";
}

Path AuditRequest::path(const char* name) const
{
    Path value = text(name);
    if (!value.is_absolute())
        throw Error{ErrorCode::InvalidInput, std::string{name} + " must be an absolute path"};
    return value;
}

std::int64_t AuditRequest::number(const char* name, std::int64_t otherwise, std::int64_t least,
                                  std::int64_t most) const
{
    return has(name) ? numberIn(*params, name, least, most) : otherwise;
}

bool AuditRequest::flag(const char* name) const
{
    return flagIn(*params, name);
}

EventFilter AuditRequest::filter() const
{
    EventFilter filter{.sandbox = text("sandbox"),
                       .project = text("project"),
                       .source = oneOf(*this, "source", {"agent", "user", "system"}),
                       .result = oneOf(*this, "result", {"success", "denied", "failed"}),
                       .violationsOnly = flag("violations"),
                       .text = text("text"),
                       .after = number("after", 0, 0, maxSeq),
                       .before = number("before", maxSeq, 0, maxSeq)};
    if (has("action"))
        filter.actions = actionsIn(params->at("action"));
    if (has("since"))
        filter.since = parseTypedTime(text("since"), PeriodEnd::Start, now);
    if (has("until"))
        filter.until = parseTypedTime(text("until"), PeriodEnd::End, now);
    if (filter.since && filter.until && *filter.until < *filter.since)
        throw Error{ErrorCode::InvalidInput, "the period ends before it begins"};
    return filter;
}

Snapshot AuditRequest::open(const std::string& step) const
{
    Snapshot snapshot{log};
    if (progress) {
        snapshot.onRead([tell = progress, step, first = snapshot.pruned(),
                         last = snapshot.head().size](std::int64_t seq) {
            tell(step, seq - first, last - first);
        });
    }
    return snapshot;
}

} // namespace cordon
