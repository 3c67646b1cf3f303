// The tools whose settings are TOML: uv and Cargo.

#include "engine/base/Text.h"
#include "engine/policy/Mirrors.h"
#include "engine/policy/Syntax.h"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

namespace cordon {
namespace {

toml::table readToml(const HostSettings& host, const Path& file, Layer& preset)
{
    const std::string text = host.read(file);
    try {
        return lineOfDeepNesting(text) ? toml::table{} : toml::parse(text);
    } catch (const toml::parse_error& error) {
        preset.warnings.push_back(printable(file.native()) + ':'
                                  + std::to_string(error.source().begin.line)
                                  + " is not valid TOML, so its mirrors are left out");
        return {};
    }
}

void writeToml(const toml::table& settings, const std::string& file, Layer& preset)
{
    std::ostringstream text;
    text << settings << '\n';
    if (!settings.empty())
        preset.traffic.mirrorFiles[file] = text.str();
}

template <typename Container>
Container partOf(toml::node_view<const toml::node> node)
{
    return node.is<Container>() ? *node.as<Container>() : Container{};
}

struct UvIndexes {
    Layer& preset;
    toml::array list;
    bool hasDefault = false;

    /// What comes first wins.
    void add(const std::string& url, bool isDefault, const std::string& name = {},
             bool isExplicit = false)
    {
        const std::string mirror = isDefault && hasDefault ? "" : addMirror(preset, url);
        if (mirror.empty())
            return;
        toml::table index{{"url", mirror}};
        if (!name.empty())
            index.insert("name", name);
        if (isDefault)
            index.insert("default", true);
        if (isExplicit)
            index.insert("explicit", true);
        list.push_back(std::move(index));
        hasDefault = hasDefault || isDefault;
    }

    /// Each is "URL" or "name=URL".
    void addWords(const std::string& words, bool isDefault)
    {
        for (const std::string& word : wordsIn(words)) {
            const std::size_t sign = word.substr(0, word.find(':')).find('=');
            add(word.substr(sign + 1), isDefault,
                sign == std::string::npos ? "" : word.substr(0, sign));
        }
    }

    void addFile(const toml::table& file)
    {
        for (const toml::node& node : partOf<toml::array>(file["index"])) {
            const toml::node_view index{node};
            add(index["url"].value_or(""), index["default"].value_or(false),
                index["name"].value_or(""), index["explicit"].value_or(false));
        }
        for (const toml::table& table : {file, partOf<toml::table>(file["pip"])}) {
            add(table["index-url"].value_or(""), true);
            for (const toml::node& url : partOf<toml::array>(table["extra-index-url"]))
                add(url.value_or(""), false);
        }
    }
};

std::string cargoIndex(Layer& preset, const std::string& url)
{
    const std::string kind = url.starts_with("sparse+") ? "sparse+" : "";
    const std::string mirror = addMirror(preset, url.substr(kind.size()));
    return mirror.empty() ? "" : kind + mirror;
}

/// The registry at the end of the chain of replacements for crates.io.
std::string cargoReplacement(const toml::table& file, const Variables& registries)
{
    std::string name = "crates-io";
    for (int step = 0; step < 8 && file["source"][name]["replace-with"].is_string(); ++step)
        name = file["source"][name]["replace-with"].value_or("");
    return file["source"][name]["registry"].value_or(registries.contains(name) ? registries.at(name)
                                                                               : "");
}

} // namespace

void followUv(const HostSettings& host, Layer& preset)
{
    UvIndexes indexes{preset};
    for (const char* name : {"UV_DEFAULT_INDEX", "UV_INDEX_URL"})
        indexes.addWords(host.variable(name), true);
    for (const char* name : {"UV_INDEX", "UV_EXTRA_INDEX_URL"})
        indexes.addWords(host.variable(name), false);
    for (const Path& file : {host.pathIn("UV_CONFIG_FILE", host.configHome() / "uv/uv.toml"),
                             host.root / "etc/uv/uv.toml"})
        indexes.addFile(readToml(host, file, preset));
    if (!indexes.list.empty())
        writeToml(toml::table{{"index", indexes.list}}, "/etc/uv/uv.toml", preset);
}

void followCargo(const HostSettings& host, Layer& preset)
{
    const Path home = host.pathIn("CARGO_HOME", host.home() / ".cargo");
    const toml::table file =
        readToml(host, home / (host.counts(home / "config") ? "config" : "config.toml"), preset);
    Variables registries;
    for (const auto& [name, registry] : partOf<toml::table>(file["registries"]))
        registries[std::string{name.str()}] = toml::node_view{registry}["index"].value_or("");

    toml::table settings;
    toml::table named;
    for (const auto& [name, url] : registries) {
        if (const std::string index = cargoIndex(preset, url); !index.empty())
            named.insert(name, toml::table{{"index", index}});
    }
    if (!named.empty())
        settings.insert("registries", named);
    if (const std::string index = cargoIndex(preset, cargoReplacement(file, registries));
        !index.empty()) {
        toml::table sources{{"crates-io", toml::table{{"replace-with", "mirror"}}}};
        // Cargo refuses one source under two names.
        const auto same = std::ranges::find(registries, cargoReplacement(file, registries),
                                            &Variables::value_type::second);
        if (same == registries.end())
            sources.insert("mirror", toml::table{{"registry", index}});
        else
            sources.insert_or_assign("crates-io", toml::table{{"replace-with", same->first}});
        settings.insert("source", sources);
    }
    // Cargo looks in every folder above the one that it runs in.
    writeToml(settings, "/.cargo/config.toml", preset);
    for (const auto& [name, url] : host.variables) {
        if (const std::string index =
                name.starts_with("CARGO_REGISTRIES_") && name.ends_with("_INDEX")
                    ? cargoIndex(preset, url)
                    : "";
            !index.empty())
            preset.traffic.mirrorVariables[name] = index;
    }
}

} // namespace cordon
