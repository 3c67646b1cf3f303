#include "app/cli/Command.h"
#include "app/cli/Output.h"
#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Paths.h"
#include "engine/base/Resources.h"
#include "engine/base/Sockets.h"
#include "engine/base/Text.h"
#include "engine/client/Client.h"

#include <algorithm>
#include <set>

namespace cordon::cli {
namespace {

using Candidates = std::set<std::string>;

/// A key press starts no engine.
Candidates listedByEngine(const std::string& method, const char* list, const char* member)
try {
    Fd socket = connectUnix(Paths::fromEnvironment().apiSocket());
    Candidates names;
    if (socket) {
        for (const Json listed = Client{std::move(socket)}.call(method);
             const Json& each : listed.at(list))
            names.insert(textOf(each, member));
    }
    return names;
} catch (const Error&) {
    return {};
}

Candidates agentNames()
{
    Candidates names = listedByEngine("agent.list", "agents", "name");
    for (const Path file : resourcesIn("agents"))
        names.insert(file.stem());
    return names;
}

Candidates sandboxNames(const Command& command)
{
    static const Candidates takeEnded{"apply", "changes", "discard", "receipt", "undo"};
    Candidates names = listedByEngine("sandbox.list", "sandboxes", "name");
    if (takeEnded.contains(command.name) || command.name.starts_with("audit"))
        names.merge(listedByEngine("changes.runs", "runs", "sandbox"));
    return names;
}

Candidates valuesFor(const Command& command, const Parameter& parameter)
{
    static const std::map<std::string, Candidates> choices{
        {"--tier", {"microvm", "vm", "container"}},
        {"--on-ask", {"prompt", "pause", "deny"}},
        {"--scope", {"once", "sandbox", "project"}},
        {"--format", {"jsonl", "csv", "ocsf", "cef", "html", "pdf"}}};
    const bool isName = parameter.name == "NAME" || parameter.name == "N";
    if (choices.contains(parameter.name))
        return choices.at(parameter.name);
    if (parameter.name == "--sandbox"
        || (isName && parameter.help.find("sandbox") != std::string::npos))
        return sandboxNames(command);
    if (parameter.help.find("`cordon image ls`") != std::string::npos)
        return listedByEngine("image.list", "images", "name");
    if (command.name.starts_with("agent ") && !parameter.name.starts_with('-'))
        return agentNames();
    if (parameter.name == "ID" && command.name.find(' ') == std::string::npos)
        return listedByEngine("approval.list", "approvals", "id");
    return {};
}

/// `typed` follows the command's name, and ends with the word to complete.
Candidates withinCommand(const Command& command, const std::vector<std::string>& typed)
{
    std::vector<const Parameter*> positionals;
    Candidates options{"--help"};
    for (const Parameter& each : command.parameters) {
        if (each.name.starts_with('-'))
            options.insert(each.name);
        else
            positionals.push_back(&each);
    }
    std::size_t plainWords = 0;
    for (std::size_t at = 0; at + 1 < typed.size(); ++at) {
        const auto known = std::ranges::find(command.parameters, typed[at], &Parameter::name);
        if (typed[at] == "--")
            return {};
        if (!typed[at].starts_with('-'))
            ++plainWords;
        else if (known != command.parameters.end() && known->kind != Parameter::Kind::Flag
                 && ++at + 1 == typed.size())
            return valuesFor(command, *known);
    }
    if (!command.tail.empty() && plainWords > positionals.size())
        return {};
    if (typed.back().starts_with('-'))
        return options;
    if (plainWords < positionals.size())
        return valuesFor(command, *positionals[plainWords]);
    return command.name == "run" ? agentNames() : Candidates{};
}

} // namespace

void printCompletions(const Commands& commands, const std::vector<std::string>& words)
{
    Candidates candidates;
    for (const Command& command : commands) {
        const std::vector<std::string> name = split(command.name, ' ');
        const auto [missing, rest] =
            std::mismatch(name.begin(), name.end(), words.begin(), words.end() - 1);
        if (missing == name.end())
            candidates.merge(withinCommand(command, {rest, words.end()}));
        else if (rest == words.end() - 1)
            candidates.insert(*missing);
    }
    for (const std::string& candidate : candidates) {
        if (candidate.starts_with(words.back()))
            printLine(candidate);
    }
}

} // namespace cordon::cli
