#include "engine/policy/Presets.h"

#include "engine/base/Error.h"
#include "engine/base/Process.h"
#include "engine/base/Resources.h"
#include "engine/base/Spelling.h"
#include "engine/base/Text.h"
#include "engine/policy/Syntax.h"

#include <fcntl.h>

#include <algorithm>
#include <set>

namespace cordon {
namespace {

/// Debian's cloud images give apt a file that lists the mirrors, each perhaps with tags after a
/// tab.
std::vector<std::string> urlsOf(const std::string& line)
{
    constexpr std::string_view listScheme = "mirror+file:";
    if (!line.starts_with(listScheme))
        return {line};
    const std::string file = '/' + join(split(line.substr(listScheme.size()), '/'), "/");
    return split(readFile(file), '\n');
}

std::set<std::string> mirrorsFrom(std::vector<std::string> command)
{
    const std::string tool = command.front();
    command.front() = requireProgram(tool, tool == "apt-get" ? "apt" : tool);
    const Fd nowhere = openFile("/dev/null", O_WRONLY);
    // Not in the workspace, whose .npmrc could name any host.
    const Finished finished = runProgram({.arguments = std::move(command),
                                          .descriptors = {{STDERR_FILENO, nowhere.get()}},
                                          .folder = "/"});
    if (finished.status != 0) {
        throw Error{ErrorCode::System,
                    tool + " ended with status " + std::to_string(finished.status)};
    }
    std::set<std::string> mirrors;
    for (const std::string& line : split(finished.output, '\n')) {
        for (const std::string& url : urlsOf(line)) {
            if (url.starts_with("http://") || url.starts_with("https://"))
                mirrors.insert(parseTarget(url.substr(0, url.find_first_of(" \t\r"))).text());
        }
    }
    if (mirrors.empty())
        throw Error{ErrorCode::NotFound, tool + " names no HTTP mirror"};
    return mirrors;
}

void addMirrors(Layer& preset)
{
    for (const std::string& mirror : mirrorsFrom(preset.mirrorCommand)) {
        HostPattern pattern = HostPattern::parse(mirror);
        preset.internal.push_back(pattern);
        preset.rules.push_back({std::move(pattern), Verdict::Allow});
    }
}

} // namespace

std::vector<std::string> presetNames()
{
    std::vector<std::string> names;
    for (const Path file : resourcesIn("presets"))
        names.push_back(file.stem());
    return names;
}

std::string checkedPreset(const std::string& name)
{
    const auto names = presetNames();
    if (std::ranges::find(names, name) != names.end())
        return name;
    const auto meant = nearestWord(name, names);
    throw Error{ErrorCode::InvalidInput, "there is no preset \"" + printable(name.substr(0, 100))
                                             + "\"; "
                                             + (meant ? "did you mean \"" + *meant + "\"?"
                                                      : "the presets are " + join(names, ", "))};
}

Layer loadPreset(const std::string& name)
{
    const std::string file = "presets/" + checkedPreset(name) + ".toml";
    Layer preset = parseLayer(resource(file), file, LayerKind::Preset);
    try {
        if (!preset.mirrorCommand.empty())
            addMirrors(preset);
    } catch (const Error& error) {
        preset.warnings.push_back("the preset " + name + " allows no mirror: " + error.what());
    }
    for (NetworkRule& rule : preset.rules) {
        rule.origin = "the preset " + name;
        rule.weak = rule.verdict == Verdict::Deny;
    }
    for (RequestRule& rule : preset.traffic.requests) {
        rule.origin = "the preset " + name;
        rule.weak = true;
    }
    for (SecretBinding& secret : preset.traffic.secrets) {
        secret.origin = "the preset " + name;
        secret.optional = true;
    }
    return preset;
}

} // namespace cordon
