#include "engine/policy/Layer.h"

#include "engine/base/Error.h"
#include "engine/base/Spelling.h"
#include "engine/base/Text.h"
#include "engine/policy/Presets.h"
#include "engine/policy/Syntax.h"

#include <toml++/toml.h>

#include <algorithm>
#include <map>

namespace cordon {
namespace {

constexpr std::int64_t policyVersion = 1;
constexpr std::uint64_t minMemoryBytes = 64 << 20;
constexpr std::size_t maxListItems = 10'000;
constexpr std::int64_t maxCpus = 255;
constexpr Duration maxApprovalTimeout = std::chrono::minutes{5};

using Keys = std::vector<std::string>;

/// The keys of each table.
const std::map<std::string, Keys>& schema()
{
    static const std::map<std::string, Keys> tables{
        {"", {"version", "profile", "presets", "network", "files", "secret", "guest", "limits"}},
        {"network", {"allow", "ask", "deny", "internal", "extra_ca", "routes"}},
        {"files", {"locked", "hidden", "private", "watched", "read_only"}},
        {"secret", {"name", "hosts"}},
        {"guest", {"sudo"}},
        {"limits",
         {"memory", "cpus", "ttl", "approval_timeout", "write_bytes", "undo_size", "undo_age"}}};
    return tables;
}

std::string dotted(const std::string& table, const std::string& key)
{
    return table.empty() ? key : table + '.' + key;
}

std::string adviceFor(const std::string& table, const std::string& typed)
{
    const Keys& keys = schema().at(table);
    Keys known = keys;
    for (const auto& entry : schema())
        std::ranges::copy(entry.second, std::back_inserter(known));
    const auto meant = nearestWord(typed, known);
    if (!meant)
        return "the keys here are " + join(keys, ", ");
    if (std::ranges::count(keys, *meant) > 0)
        return "did you mean " + dotted(table, *meant) + '?';
    const auto home = std::ranges::find_if(schema(), [&meant](const auto& entry) {
        return std::ranges::count(entry.second, *meant) > 0;
    });
    return "did you mean " + *meant
           + (home->first.empty() ? ", above the first table?" : ", under [" + home->first + "]?");
}

/// A value in a file. Every failure names the file, the line and the key.
struct Field {
    const toml::node* node;
    const std::string* file;
    std::string key;
    std::string name; ///< The last part of `key`.

    [[nodiscard]] std::string line() const
    {
        return *file + ':' + std::to_string(node->source().begin.line);
    }
    [[nodiscard]] std::string place() const
    {
        return line() + ": " + printable(key.substr(0, 200));
    }
    [[noreturn]] void fail(const std::string& problem) const
    {
        throw Error{ErrorCode::Policy, place() + ": " + problem};
    }

    template <typename Value>
    [[nodiscard]] Value as(const std::string& expected) const
    {
        auto value = node->value_exact<Value>();
        if (!value)
            fail("expected " + expected);
        return std::move(*value);
    }

    [[nodiscard]] Setting<bool> flag() const
    {
        return {as<bool>("true or false, without quotes"), place()};
    }

    /// What `convert` makes of the value, whose failures are this field's.
    template <typename Convert>
    [[nodiscard]] auto read(Convert convert, const std::string& example) const
    {
        const std::string text = trimmed(as<std::string>("text in quotes, such as " + example));
        return attempt([&] { return convert(text); });
    }

    template <typename Step>
    [[nodiscard]] auto attempt(Step step) const
    {
        try {
            return step();
        } catch (const Error& error) {
            fail(error.what());
        }
    }

    /// A size in quotes, or a plain number of bytes.
    [[nodiscard]] Setting<std::uint64_t> size() const
    {
        if (const auto bytes = node->value_exact<std::int64_t>())
            return {attempt([&] { return parseByteSize(std::to_string(*bytes)); }), place()};
        return {read(parseByteSize, R"("2GiB")"), place()};
    }

    [[nodiscard]] std::vector<Field> items(const std::string& expected) const
    {
        if (!node->is_array())
            fail("expected " + expected);
        if (node->as_array()->size() > maxListItems)
            fail("has more than " + std::to_string(maxListItems) + " entries");
        std::vector<Field> fields;
        for (const toml::node& item : *node->as_array())
            fields.push_back({&item, file, key, name});
        return fields;
    }

    /// Calls `add` with each item and what `convert` makes of it.
    template <typename Convert, typename Add>
    void readEach(Convert convert, const std::string& example, Add add) const
    {
        for (const Field& item : items("a list, such as [" + example + ']'))
            add(item, item.read(convert, example));
    }

    /// In the order of the file, so that the first fault is the one reported.
    [[nodiscard]] std::vector<Field> entries() const
    {
        if (!node->is_table())
            fail("expected a table: [" + key + ']');
        std::vector<Field> fields;
        for (const auto& [word, value] : *node->as_table()) {
            const std::string member{word.str()};
            fields.push_back({&value, file, dotted(key, member), member});
        }
        std::ranges::stable_sort(
            fields, {}, [](const Field& field) { return field.node->source().begin.line; });
        return fields;
    }

    [[nodiscard]] std::vector<Field> members() const
    {
        auto fields = entries();
        for (const Field& field : fields) {
            if (std::ranges::count(schema().at(key), field.name) == 0)
                field.fail("unknown key; " + adviceFor(key, field.name));
        }
        return fields;
    }
};

constexpr auto hostExample = R"("example.com")";

void readRules(const Field& list, Verdict verdict, Layer& layer)
{
    list.readEach(HostPattern::parse, hostExample, [&](const Field& item, HostPattern pattern) {
        layer.rules.push_back({std::move(pattern), verdict, item.line()});
    });
}

void readRoutes(const Field& table, Layer& layer)
{
    std::map<std::string, Endpoint> seen;
    for (const Field& entry : table.entries()) {
        if (entry.node->is_table())
            entry.fail(R"(put the name in quotes: "model.test:80" = "127.0.0.1:11434")");
        if (std::ranges::count(schema().at("network"), entry.name) > 0)
            entry.fail("this key belongs under [network], above [network.routes]");
        const Endpoint from = entry.attempt([&] { return parseEndpoint(trimmed(entry.name)); });
        const Endpoint to = entry.read(parseEndpoint, R"("127.0.0.1:11434")");
        if (seen.try_emplace(from.text(), to).first->second != to)
            entry.fail(from.text() + " already has another route");
        layer.routes.push_back({from, to});
    }
}

Path checkedPath(const std::string& text)
{
    if (text.empty() || text.find('\0') != std::string::npos)
        throw Error{ErrorCode::InvalidInput, "expected the name of a PEM file"};
    return text;
}

void readNetwork(const Field& table, Layer& layer)
{
    for (const Field& field : table.members()) {
        if (field.name == "allow") {
            readRules(field, Verdict::Allow, layer);
        } else if (field.name == "ask") {
            readRules(field, Verdict::Ask, layer);
        } else if (field.name == "deny") {
            readRules(field, Verdict::Deny, layer);
        } else if (field.name == "routes") {
            readRoutes(field, layer);
        } else if (field.name == "extra_ca") {
            layer.extraCa = {field.read(checkedPath, R"("company.pem")"), field.place()};
        } else {
            field.readEach(HostPattern::parse, hostExample, [&](const Field&, HostPattern pattern) {
                layer.internal.push_back(std::move(pattern));
            });
        }
    }
}

void readFiles(const Field& table, Layer& layer)
{
    const std::map<std::string, std::vector<std::string>*> lists{{"locked", &layer.locked},
                                                                 {"hidden", &layer.hidden},
                                                                 {"watched", &layer.watched},
                                                                 {"private", &layer.privatePaths}};
    for (const Field& field : table.members()) {
        const auto add = [&](const Field&, std::string path) {
            lists.at(field.name)->push_back(std::move(path));
        };
        if (field.name == "read_only")
            layer.readOnly = field.flag();
        else if (field.name == "private")
            field.readEach(normalPrivatePath, R"("node_modules")", add);
        else
            field.readEach(normalGlob, R"("deploy/**")", add);
    }
}

bool isStrict(const std::string& profile)
{
    const std::string name = asciiLower(profile);
    if (name != "balanced" && name != "strict")
        throw Error{ErrorCode::InvalidInput, R"(expected "balanced" or "strict")"};
    return name == "strict";
}

std::string checkedVariable(const std::string& name)
{
    const std::string lower = asciiLower(name);
    if (lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789") != std::string::npos
        || lower.empty() || lower.find_first_of("0123456789") == 0)
        throw Error{ErrorCode::InvalidInput, "expected a variable's name: letters, digits and _"};
    return name;
}

void readSecrets(const Field& list, Layer& layer)
{
    for (const Field& secret : list.items("tables in double brackets: [[secret]]")) {
        std::string name;
        std::size_t hosts = 0;
        for (const Field& field : secret.members()) {
            if (field.name == "name")
                name = field.read(checkedVariable, R"("GITHUB_TOKEN")");
            else
                field.readEach(HostPattern::parse, hostExample, [&hosts](auto&&...) { ++hosts; });
        }
        if (name.empty() || hosts == 0)
            secret.fail("needs a name, and at least one of hosts");
        layer.unsupported.push_back(secret.place() + ": this release cannot keep " + name
                                    + " out of the guest");
    }
}

void readLimits(const Field& table, Layer& layer)
{
    for (const Field& field : table.members()) {
        if (field.name == "memory") {
            const auto size = [](const auto& text) { return checkedMemory(parseByteSize(text)); };
            layer.memoryBytes = {field.read(size, R"("4GiB")"), field.place()};
        } else if (field.name == "cpus") {
            const auto cpus = field.as<std::int64_t>("a whole number without quotes, such as 2");
            layer.cpus = {field.attempt([cpus] { return checkedCpus(cpus); }), field.place()};
        } else if (field.name == "write_bytes") {
            layer.writeBytes = field.size();
        } else if (field.name == "undo_size") {
            layer.undoBytes = field.size();
            if (layer.undoBytes->value == 0)
                field.fail("must be more than zero");
        } else {
            const Duration time = field.read(parseDuration, R"("60s")");
            if (time <= Duration::zero())
                field.fail("must be more than zero");
            if (field.name == "approval_timeout" && time > maxApprovalTimeout)
                field.fail("must be at most " + formatDuration(maxApprovalTimeout));
            auto& other = field.name == "undo_age" ? layer.undoAge : layer.approvalTimeout;
            (field.name == "ttl" ? layer.ttl : other) = {time, field.place()};
        }
    }
}

/// First of all, since a newer version's keys would otherwise be reported as slips.
void readVersion(const toml::table& root, const std::string& name, Layer& layer)
{
    if (!root.contains("version")) {
        layer.warnings.push_back(name
                                 + (root.empty()
                                        ? " is empty, so it adds nothing"
                                        : " names no version; start it with `version = 1`"));
        return;
    }
    const Field field{root.get("version"), &name, "version"};
    const auto version = field.as<std::int64_t>("the number 1, without quotes");
    if (version != policyVersion) {
        field.fail("this Cordon reads version 1, not " + std::to_string(version)
                   + (version > policyVersion ? "; upgrade Cordon" : ""));
    }
}

void readRoot(const Field& root, Layer& layer)
{
    for (const Field& field : root.members()) {
        if (field.name == "presets") {
            field.readEach(checkedPreset, R"("npm")", [&](const Field& item, std::string name) {
                layer.presets.push_back({std::move(name), item.place()});
            });
        } else if (field.name == "profile") {
            layer.strict = {field.read(isStrict, R"("strict")"), field.place()};
        } else if (field.name == "network") {
            readNetwork(field, layer);
        } else if (field.name == "files") {
            readFiles(field, layer);
        } else if (field.name == "secret") {
            readSecrets(field, layer);
        } else if (field.name == "limits") {
            readLimits(field, layer);
        } else if (field.name == "guest") {
            for (const Field& sudo : field.members())
                layer.sudo = sudo.flag();
        }
    }
}

/// The key that a line seems to set, as "key: ". The rest of the line may be a secret.
std::string keyOnLine(std::string_view text, std::size_t line)
{
    for (; line > 1 && text.find('\n') != std::string_view::npos; --line)
        text.remove_prefix(text.find('\n') + 1);
    text = text.substr(0, text.find('\n'));
    const std::size_t equals = text.find('=');
    return equals > 0 && equals < 60 ? printable(trimmed(text.substr(0, equals))) + ": " : "";
}

toml::table parseToml(std::string_view text, const std::string& name)
{
    const auto failure = [&name](std::size_t line, const std::string& problem) {
        return Error{ErrorCode::Policy, name + ':' + std::to_string(line) + ": " + problem};
    };
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
        throw failure(1, "the file is saved as UTF-16; save it as UTF-8");
    if (const auto line = lineOfDeepNesting(text))
        throw failure(*line, "keys or brackets nest too deep");
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        const std::size_t line = error.source().begin.line;
        throw failure(line,
                      keyOnLine(text, line) + "not valid TOML: " + printable(error.description()));
    }
}

} // namespace

Layer parseLayer(std::string_view text, const std::string& name, LayerKind kind)
{
    toml::table root = parseToml(text, name);
    Layer layer;
    readVersion(root, name, layer);
    if (kind == LayerKind::Preset && root.contains("mirrors_from")) {
        for (const Field& word : Field{root.get("mirrors_from"), &name}.items("a command"))
            layer.mirrorCommand.push_back(word.as<std::string>("a word"));
        root.erase("mirrors_from");
    }
    readRoot({&root, &name}, layer);
    return layer;
}

std::uint64_t checkedMemory(std::uint64_t bytes)
{
    if (bytes < minMemoryBytes) {
        throw Error{ErrorCode::InvalidInput, "memory must be at least "
                                                 + formatByteSize(minMemoryBytes) + ", not "
                                                 + formatByteSize(bytes)};
    }
    return bytes;
}

unsigned checkedCpus(std::int64_t cpus)
{
    if (cpus < 1 || cpus > maxCpus)
        throw Error{ErrorCode::InvalidInput, "cpus must be from 1 to " + std::to_string(maxCpus)};
    return static_cast<unsigned>(cpus);
}

} // namespace cordon
