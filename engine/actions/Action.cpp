#include "engine/actions/Action.h"

#include "engine/base/Emphasis.h"
#include "engine/base/Text.h"

#include <algorithm>

namespace cordon {

Json Action::event() const
{
    Json event{{"action", question.action},
               {"type", question.resourceType},
               {"name", question.resourceName},
               {"params", params}};
    event["params"]["summary"] = validUtf8(plainSummary(question.summary));
    return event;
}

std::string denialOf(const Traffic& traffic, const std::string& action)
{
    const auto rule = std::ranges::find_if(traffic.deniedActions, [&action](const NamedRule& each) {
        return matchesWildcards(each.pattern, action);
    });
    if (rule == traffic.deniedActions.end())
        return {};
    return "Cordon refused the action " + action + ": the policy never allows " + rule->pattern
           + " (" + rule->origin + "). If it is needed, ask the user to do it.";
}

std::string listed(std::vector<std::string> items)
{
    if (items.size() < 2)
        return join(items, "");
    const std::string last = std::move(items.back());
    items.pop_back();
    return join(items, ", ") + " and " + last;
}

} // namespace cordon
