#include "engine/agents/AgentProfile.h"

#include "engine/base/Error.h"
#include "engine/base/Resources.h"
#include "engine/base/Text.h"

#include <re2/re2.h>

#include <set>

namespace cordon {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxProfileBytes = 256 << 10;

/// By the agent's name, which is the file's in lower case. Editors' drafts are not among them.
std::multimap<std::string, Path> ownFiles(const Paths& paths)
{
    std::multimap<std::string, Path> files;
    std::error_code missing;
    for (const auto& entry : fs::directory_iterator{agentsFolder(paths), missing}) {
        const Path folded = asciiLower(entry.path().filename().native());
        if (folded.extension() == ".toml" && !folded.native().starts_with('.'))
            files.emplace(printable(folded.stem().native()), entry.path());
    }
    return files;
}

AgentProfile readOwn(const std::string& name, const Path& file)
{
    // It becomes the name of folders and of a program.
    static const RE2 form{"[a-z0-9][a-z0-9._-]{0,39}"};
    const std::string shown = printable(file.native());
    if (!RE2::FullMatch(name, form)) {
        throw Error{ErrorCode::Policy, shown
                                           + ": rename it; an agent's name is up to 40 letters, "
                                             "digits, dots, _ and -"};
    }
    if (std::error_code ignored; !fs::is_regular_file(file, ignored))
        throw Error{ErrorCode::Policy, shown + " is not a plain file, or a link to one"};
    AgentProfile profile = parseAgentProfile(readFile(file, maxProfileBytes), name, shown);
    profile.file = fs::canonical(file);
    return profile;
}

} // namespace

Path agentsFolder(const Paths& paths)
{
    return paths.config / "agents";
}

std::vector<std::string> agentNames(const Paths& paths)
{
    std::set<std::string> names;
    for (const Path file : resourcesIn("agents"))
        names.insert(file.stem());
    for (const auto& entry : ownFiles(paths))
        names.insert(entry.first);
    return {names.begin(), names.end()};
}

AgentProfile agentProfile(const Paths& paths, const std::string& name)
{
    const std::string folded = asciiLower(name);
    const auto own = ownFiles(paths);
    const std::string folder = printable(agentsFolder(paths).native());
    if (own.count(folded) > 1) {
        throw Error{ErrorCode::Policy, folder + " has several files named " + folded
                                           + ".toml, in different letter case; keep one"};
    }
    if (const auto found = own.find(folded); found != own.end())
        return readOwn(folded, found->second);

    const auto known = agentNames(paths);
    if (std::ranges::find(known, folded) == known.end()) {
        throw Error{ErrorCode::NotFound,
                    "there is no agent named \"" + printable(name) + "\"; the agents are "
                        + join(known, ", ") + ". For any other program, use `cordon run -- COMMAND`"
                        + ", or describe it in " + folder + "/NAME.toml"};
    }
    const std::string file = "agents/" + folded + ".toml";
    return parseAgentProfile(resource(file), folded, file);
}

} // namespace cordon
