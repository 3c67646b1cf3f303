#include "engine/policy/Presets.h"

#include "engine/base/Error.h"
#include "engine/base/Resources.h"
#include "engine/base/Spelling.h"
#include "engine/base/Text.h"
#include "engine/policy/Mirrors.h"

#include <algorithm>
#include <set>

namespace cordon {
namespace {

void allowRemotes(const std::vector<Remote>& remotes, bool ssh, Layer& preset)
{
    std::set<std::string> allowed;
    for (const Remote& remote : remotes) {
        if (remote.ssh == ssh && allowed.insert(remote.endpoint.text()).second)
            preset.rules.push_back({HostPattern::exactly(remote.endpoint), Verdict::Allow});
    }
}

void follow(const std::string& tool, const Surroundings& surroundings, Chosen chosen, Layer& preset)
{
    static const std::map<std::string, void (*)(const HostSettings&, Layer&)> tools{
        {"npm", followNpm},
        {"pip", followPip},
        {"uv", followUv},
        {"cargo", followCargo},
        {"go", followGo}};
    if (tool == "git")
        allowRemotes(surroundings.remotes, false, preset);
    else if (tool == "apt")
        followApt(surroundings.host, preset, chosen == Chosen::ByName);
    else
        tools.at(tool)(surroundings.host, preset);
}

void keepToReading(Layer& preset)
{
    std::vector<RequestPattern> reads = preset.readOnlyBut.value();
    reads.push_back(RequestPattern::parse("GET,HEAD,OPTIONS *"));
    for (const NetworkRule& rule : preset.rules) {
        if (rule.verdict != Verdict::Allow)
            continue;
        preset.traffic.requests.push_back({{{}, rule.pattern, {"**"}}, Verdict::Ask});
        for (const RequestPattern& read : reads)
            preset.traffic.requests.push_back(
                {{read.methods, rule.pattern, read.parts}, Verdict::Allow});
    }
}

void sign(Layer& preset, const std::string& origin, Chosen chosen)
{
    for (NetworkRule& rule : preset.rules) {
        rule.origin = origin;
        rule.weak = rule.verdict == Verdict::Deny || chosen == Chosen::ByProfile;
    }
    for (RequestRule& rule : preset.traffic.requests) {
        rule.origin = origin;
        rule.weak = true;
    }
    for (SecretBinding& secret : preset.traffic.secrets) {
        secret.origin = origin;
        secret.optional = true;
    }
    const std::set<std::string> warnings{preset.warnings.begin(), preset.warnings.end()};
    preset.warnings.clear();
    for (const std::string& warning : warnings)
        preset.warnings.push_back(origin + ": " + warning);
}

Layer readPreset(const std::string& name)
{
    const std::string file = "presets/" + checkedPreset(name) + ".toml";
    return parseLayer(resource(file), file, LayerKind::Preset);
}

} // namespace

std::vector<std::string> secretsOfPreset(const std::string& name)
{
    std::vector<std::string> names;
    std::ranges::transform(readPreset(name).traffic.secrets, std::back_inserter(names),
                           &SecretBinding::name);
    return names;
}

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

std::vector<std::string> balancedPresets(const std::vector<Remote>& remotes)
{
    std::vector<std::string> names{"apt", "cargo", "git", "go", "npm", "pypi"};
    for (const std::string site : {"github", "gitlab"}) {
        const auto isThere = [&site](const Remote& remote) {
            return ('.' + remote.endpoint.host).ends_with('.' + site + ".com");
        };
        if (std::ranges::any_of(remotes, isThere))
            names.push_back(site);
    }
    return names;
}

Layer loadPreset(const std::string& name, const Surroundings& surroundings, Chosen chosen)
{
    Layer preset = readPreset(name);
    for (const std::string& tool : preset.follows)
        follow(tool, surroundings, chosen, preset);
    if (preset.readOnlyBut)
        keepToReading(preset);
    // Only now, since SSH has no requests to judge.
    if (std::ranges::count(preset.follows, "git") > 0)
        allowRemotes(surroundings.remotes, true, preset);
    sign(preset, "the preset " + name, chosen);
    return preset;
}

} // namespace cordon
