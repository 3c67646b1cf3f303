#include "engine/actions/Action.h"

#include "engine/base/Text.h"

#include <algorithm>

namespace cordon {

Json Action::event() const
{
    std::string plain = question.summary;
    std::erase(plain, '*');
    Json event{{"action", question.action},
               {"type", question.resourceType},
               {"name", question.resourceName},
               {"params", params}};
    event["params"]["summary"] = validUtf8(plain);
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

std::string counted(std::size_t count, std::string_view noun)
{
    return std::to_string(count) + ' ' + std::string{noun} + (count == 1 ? "" : "s");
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
