#include "engine/home/HomeRules.h"

#include "engine/base/Error.h"
#include "engine/base/Resources.h"
#include "engine/base/Text.h"

#include <algorithm>

namespace cordon {
namespace {

void add(HomeRules& rules, const std::string& kind, const std::string& pattern)
{
    if (kind == "state")
        rules.state.push_back(pattern);
    else if (kind == "guarded")
        rules.guarded.push_back(Glob::fromRoot(pattern));
    else if (kind == "except")
        rules.exceptions.push_back(Glob::fromRoot(pattern));
    else if (kind == "settings" || kind == "scratchpad")
        rules.settings.push_back({pattern, kind == "settings" ? Keeping::Guarded : Keeping::Never});
    else if (kind == "free-key" && !rules.settings.empty())
        rules.settings.back().freeKeys.push_back(split(pattern, '.'));
    else if (kind == "guarded-key" && !rules.settings.empty())
        rules.settings.back().guardedKeys.push_back(split(pattern, '.'));
    else
        throw Error{ErrorCode::System, "a home's rules have a misplaced class: " + kind};
}

} // namespace

HomeRules::HomeRules(const std::string& agent)
{
    for (const std::string& name : {std::string{"common"}, agent}) {
        for (const std::string& line : split(resource("homes/" + name + ".txt"), '\n')) {
            const auto words = split(line.substr(0, line.find('#')), ' ');
            for (std::size_t at = 1; at < words.size(); ++at)
                add(*this, words[0], words[at]);
        }
    }
}

std::vector<std::string> HomeRules::privatePaths() const
{
    std::vector<std::string> paths = state;
    for (std::string& path : paths)
        path.insert(0, "!");
    return paths;
}

Glob::Reach HomeRules::guards(std::string_view path) const
{
    if (Glob::anyCovers(exceptions, path))
        return Glob::Reach::None;
    const FoldedPath folded = foldPath(path);
    auto reach = Glob::Reach::None;
    for (const Glob& glob : guarded)
        reach = std::max(reach, glob.reach(folded));
    return reach;
}

} // namespace cordon
