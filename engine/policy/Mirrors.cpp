#include "engine/policy/Mirrors.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"

#include <re2/re2.h>

#include <algorithm>

namespace cordon {
namespace {

constexpr auto none = std::string::npos;
/// The guest's name for a mirror on the host's loopback, since its localhost is its own.
const std::string loopbackName = "mirror.host.internal";

using Settings = std::map<std::string, std::string>;

/// Some registries put the customer's token in the path, and a password with a slash ends up there.
bool hasTokenIn(const std::string& path)
{
    static const RE2 endOfPassword{R"(@[\w-]+\.)"};
    static const RE2 longWord{R"(\w{16,})"};
    static const RE2 mixed{R"([a-zA-Z]\d+[a-zA-Z].*\d|\d[a-zA-Z]+\d)"};
    return RE2::PartialMatch(path, endOfPassword)
           || std::ranges::any_of(split(path, '/'), [](const std::string& part) {
                  return RE2::FullMatch(part, longWord) && RE2::PartialMatch(part, mixed);
              });
}

bool isLoopback(const std::string& host)
{
    static const RE2 form{R"((.*\.)?localhost|127\.[\d.]+|0\.0\.0\.0|::1)"};
    return RE2::FullMatch(host, form);
}

/// Adds "key = value" lines, under "section.key" below a [section]. With `folds`, an indented line
/// continues a value, and a colon may stand for the sign.
void readIni(const std::string& text, bool folds, Settings& settings)
{
    std::string section;
    std::string* last = nullptr;
    for (const std::string& raw : split(text, '\n')) {
        const std::string line = trimmed(raw);
        const std::size_t sign = line.find_first_of(folds ? "=:" : "=");
        if (line.empty() || line.starts_with('#') || line.starts_with(';'))
            continue;
        if (folds && last != nullptr && !raw.starts_with(line)) {
            *last += ' ' + line;
        } else if (line.starts_with('[')) {
            section = line.substr(1, line.find(']') - 1) + '.';
            last = nullptr;
        } else if (sign != none) {
            std::string key = trimmed(line.substr(0, sign));
            if (folds)
                std::ranges::replace(key = asciiLower(key), '_', '-');
            last = &(settings[section + key] = trimmed(line.substr(sign + 1)));
        }
    }
}

/// Without quotes or a comment.
std::string npmValue(std::string text)
{
    std::ranges::replace_if(text, [](char letter) { return letter == '"' || letter == '\''; }, ' ');
    const auto words = wordsIn(text);
    return words.empty() ? "" : words.front();
}

Path nodePrefix(const HostSettings& host)
{
    for (const Path folder : split(host.variable("PATH"), ':')) {
        if (host.counts(folder / "node"))
            return std::filesystem::canonical(folder / "node").parent_path().parent_path();
    }
    return {};
}

Settings npmSettings(const HostSettings& host)
{
    Settings set;
    for (const auto& [name, value] : host.variables) {
        if (const std::string lower = asciiLower(name);
            lower.starts_with("npm_config_") && !value.empty())
            set[lower.substr(lower.find("g_") + 2)] = value;
    }
    const auto chosen = [&set](const std::string& key, const Path& otherwise) {
        return set.contains(key) ? Path{set.at(key)} : otherwise;
    };
    Settings settings;
    for (const Path& file :
         {host.root / "etc/npmrc",
          chosen("globalconfig", chosen("prefix", nodePrefix(host)) / "etc/npmrc"),
          chosen("userconfig", host.home() / ".npmrc")})
        readIni(host.read(file), false, settings);
    set.merge(settings);
    return set;
}

std::vector<std::string> addMirrors(Layer& preset, const std::string& urls)
{
    std::vector<std::string> added;
    for (const std::string& url : wordsIn(urls))
        added.push_back(addMirror(preset, url));
    std::erase(added, "");
    return added;
}

/// A comma and a bar mean different things to Go, so each is kept.
std::string goProxies(Layer& preset, const std::string& list)
{
    std::string kept;
    for (std::size_t at = 0; at < list.size();) {
        const std::size_t end = std::min(list.find_first_of(",|", at), list.size());
        std::string entry = trimmed(list.substr(at, end - at));
        if (entry != "direct" && entry != "off")
            entry = addMirror(
                preset, entry.find("://") == none && !entry.empty() ? "https://" + entry : entry);
        if (!entry.empty())
            kept += entry + (end < list.size() ? list[end] : ',');
        at = end + 1;
    }
    return kept.substr(0, kept.size() - 1);
}

} // namespace

std::vector<std::string> wordsIn(std::string text)
{
    std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
    return split(text, ' ');
}

std::string addMirror(Layer& preset, const std::string& url)
{
    static const RE2 form{R"(((?i)https?://)([^/?#]*)([^?#]*).*)"};
    static const RE2 plainPath{R"([\w/.~%@:+=-]*)"};
    std::string scheme;
    std::string place;
    std::string path;
    if (!RE2::FullMatch(withoutUrlCredentials(url), form, &scheme, &place, &path))
        return {};
    scheme = asciiLower(scheme);
    Endpoint endpoint;
    try {
        endpoint = parseTarget(scheme + place);
    } catch (const Error&) {
        preset.warnings.emplace_back("a mirror is left out, since its URL names no host");
        return {};
    }
    const bool local = isLoopback(endpoint.host);
    if (!RE2::FullMatch(path, plainPath) || hasTokenIn(path) || (local && scheme != "http://")) {
        preset.warnings.push_back("the mirror at " + endpoint.text() + " is left out, since "
                                  + (local && scheme != "http://"
                                         ? "it is on the loopback and needs TLS"
                                         : "its path may hold a credential"));
        return {};
    }
    if (local) {
        preset.routes.push_back({{loopbackName, endpoint.port}, endpoint});
        endpoint.host = loopbackName;
    }
    const HostPattern pattern = HostPattern::exactly(endpoint);
    const auto same = [&](const NetworkRule& rule) {
        return rule.pattern.text() == pattern.text();
    };
    if (std::ranges::none_of(preset.rules, same)) {
        preset.rules.push_back({pattern, Verdict::Allow});
        preset.internal.push_back(pattern);
    }
    const bool usualPort = endpoint.port == (scheme == "http://" ? 80 : 443);
    return scheme + (usualPort ? HostPattern{endpoint.host}.text() : endpoint.text()) + path;
}

std::string defaultNpmRegistry()
{
    return NPM_DEFAULT_REGISTRY;
}

void followNpm(const HostSettings& host, Layer& preset)
{
    static const RE2 registryKey{R"((@[\w.-]+:)?registry)"};
    Variables& variables = preset.traffic.mirrorVariables;
    std::string file;
    Settings settings = npmSettings(host);
    settings.try_emplace("registry", defaultNpmRegistry());
    for (const auto& [key, value] : settings) {
        const std::string url =
            RE2::FullMatch(key, registryKey) ? addMirror(preset, npmValue(value)) : "";
        if (key == "registry" && url.starts_with(defaultNpmRegistry())) {
            addMirror(preset, "https://registry.yarnpkg.com/"); // The same, as yarn.lock names it.
        } else if (!url.empty()) {
            file += key + '=' + url + '\n';
            if (key == "registry")
                variables["COREPACK_NPM_REGISTRY"] = url.substr(0, url.find_last_not_of('/') + 1);
        }
    }
    if (file.empty())
        return;
    // As the lowest file, so that a project's own .npmrc still wins.
    preset.traffic.mirrorFiles["/etc/npmrc"] = file;
    variables["npm_config_globalconfig"] = "/etc/npmrc";
}

void followPip(const HostSettings& host, Layer& preset)
{
    Settings settings;
    for (const Path& file : {host.root / "etc/xdg/pip/pip.conf", host.root / "etc/pip.conf",
                             host.home() / ".pip/pip.conf", host.configHome() / "pip/pip.conf",
                             host.pathIn("PIP_CONFIG_FILE", {})})
        readIni(host.read(file), true, settings);
    std::string file;
    std::vector<std::string> plain;
    for (const auto& [key, variable] :
         Settings{{"index-url", "PIP_INDEX_URL"}, {"extra-index-url", "PIP_EXTRA_INDEX_URL"}}) {
        std::string value = host.variable(variable);
        for (const char* section : {"install.", "global."})
            value = value.empty() ? settings[section + key] : value;
        const auto urls = addMirrors(preset, value);
        if (!urls.empty())
            file += key + " = " + join(urls, " ") + '\n';
        for (const std::string& url : urls) {
            if (url.starts_with("http://"))
                plain.push_back(split(url, '/').at(1));
        }
    }
    if (!plain.empty())
        file += "trusted-host = " + join(plain, " ") + '\n';
    if (!file.empty())
        preset.traffic.mirrorFiles["/etc/pip.conf"] = "[global]\n" + file;
}

void followGo(const HostSettings& host, Layer& preset)
{
    Settings settings;
    readIni(host.read(host.pathIn("GOENV", host.configHome() / "go/env")), false, settings);
    for (const std::string name : {"GOPROXY", "GOSUMDB", "GONOSUMDB", "GOPRIVATE", "GONOPROXY"}) {
        std::string value = host.variable(name).empty() ? settings[name] : host.variable(name);
        if (name == "GOPROXY") {
            value = goProxies(preset, value);
        } else if (auto words = wordsIn(value); name == "GOSUMDB" && words.size() == 2) {
            value = trimmed(words[0] + ' ' + addMirror(preset, words[1]));
        }
        if (!value.empty())
            preset.traffic.mirrorVariables[name] = validUtf8(withoutUrlCredentials(value));
    }
}

} // namespace cordon
