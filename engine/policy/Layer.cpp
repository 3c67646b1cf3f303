#include "engine/policy/Layer.h"

#include "engine/policy/Field.h"
#include "engine/policy/Presets.h"
#include "engine/policy/Syntax.h"

#include <algorithm>
#include <map>

namespace cordon {
namespace {

constexpr std::int64_t policyVersion = 1;
constexpr std::uint64_t minMemoryBytes = 64 << 20;
constexpr std::int64_t maxCpus = 255;
constexpr std::int64_t minProcesses = 16;
constexpr std::int64_t maxProcesses = 1'000'000;
constexpr std::uint64_t minDiskBytes = 64 << 20;
constexpr std::uint64_t maxDiskBytes = std::uint64_t{1} << 40;
constexpr Duration maxApprovalTimeout = std::chrono::minutes{5};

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
        if (isKeyOf("network", entry.name))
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
        } else if (field.name == "internal") {
            layer.internal = field.hosts();
        } else {
            readTrafficKey(field, layer);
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

/// "strict" and "offline" add up, in a list or over layers. "balanced" is neither.
void readProfile(const Field& field, Layer& layer)
{
    for (const Field& item : field.node->is_array() ? field.items("a list") : std::vector{field}) {
        const std::string name = item.read(asciiLower, R"("strict")");
        if (name == "strict")
            layer.strict = {true, field.place()};
        else if (name == "offline")
            layer.offline = {true, field.place()};
        else if (name == "balanced" && !field.node->is_array())
            layer.strict = layer.offline = {false, field.place()};
        else
            item.fail(R"(expected "balanced" or "strict" or "offline", or ["strict", "offline"])");
    }
}

Setting<std::uint64_t> readRate(const Field& field)
{
    const auto perSecond = [](const std::string& text) {
        const std::string size = text.ends_with("/s") ? text.substr(0, text.size() - 2) : text;
        if (size.ends_with("Mb") || size.ends_with("Gb") || size.ends_with("Kb"))
            throw Error{ErrorCode::InvalidInput, R"(counts bytes, not bits; write it as "10MB")"};
        return parseByteSize(size);
    };
    if (field.node->is_integer())
        return field.size();
    return {field.read(perSecond, R"("10MB")"), field.place()};
}

Setting<std::uint64_t> readCount(const Field& field)
{
    const auto count = field.as<std::int64_t>("a whole number without quotes, such as 2_000_000");
    if (count < 0)
        field.fail("must not be negative; 0 is no limit");
    return {static_cast<std::uint64_t>(count), field.place()};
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
        } else if (field.name == "processes") {
            const auto count = field.as<std::int64_t>("a whole number without quotes, such as 512");
            if (count < minProcesses || count > maxProcesses)
                field.fail("must be from " + std::to_string(minProcesses) + " to "
                           + std::to_string(maxProcesses));
            layer.processes = {static_cast<unsigned>(count), field.place()};
        } else if (field.name == "disk") {
            layer.diskBytes = field.size();
            if (layer.diskBytes->value < minDiskBytes || layer.diskBytes->value > maxDiskBytes)
                field.fail("must be from " + formatByteSize(minDiskBytes) + " to "
                           + formatByteSize(maxDiskBytes));
        } else if (field.name == "write_bytes") {
            layer.writeBytes = field.size();
        } else if (field.name == "sent_bytes") {
            layer.sentBytes = field.size();
        } else if (field.name == "bandwidth") {
            layer.bytesPerSecond = readRate(field);
        } else if (field.name == "tokens_per_day") {
            layer.tokensPerDay = readCount(field);
        } else if (field.name == "undo_size") {
            layer.undoBytes = field.size();
            if (layer.undoBytes->value == 0)
                field.fail("must be more than zero");
        } else {
            const Duration time = field.time();
            if (field.name == "approval_timeout" && time > maxApprovalTimeout)
                field.fail("must be at most " + formatDuration(maxApprovalTimeout));
            auto& other = field.name == "undo_age" ? layer.undoAge : layer.approvalTimeout;
            auto& setting = field.name == "ttl" ? layer.ttl : other;
            setting = {time, field.place()};
        }
    }
}

/// First of all, since a newer version's keys would otherwise be reported as slips.
void readVersion(const toml::table& root, const std::string& name, Layer& layer)
{
    if (!hasKnownVersion(root, name)) {
        layer.warnings.push_back(name
                                 + (root.empty()
                                        ? " is empty, so it adds nothing"
                                        : " names no version; start it with `version = 1`"));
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
            readProfile(field, layer);
        } else if (field.name == "network") {
            readNetwork(field, layer);
        } else if (field.name == "files") {
            readFiles(field, layer);
        } else if (field.name == "limits") {
            readLimits(field, layer);
        } else if (field.name == "image") {
            layer.image = readRecipe(field);
        } else if (field.name == "guest") {
            for (const Field& sudo : field.members())
                layer.sudo = sudo.flag();
        } else if (field.name != "version") {
            readTrafficKey(field, layer);
        }
    }
}

void takePresetKeys(toml::table& root, const std::string& name, Layer& layer)
{
    for (const Field& field : Field{&root, &name}.entries()) {
        if (field.name == "follows") {
            for (const Field& tool : field.items("a list of tools"))
                layer.follows.push_back(tool.as<std::string>("a tool"));
        } else if (field.name == "read_only_but") {
            auto& patterns = layer.readOnlyBut.emplace();
            field.readEach(RequestPattern::parse, R"("POST */search")",
                           [&](const Field&, RequestPattern pattern) {
                               patterns.push_back(std::move(pattern));
                           });
        }
    }
    root.erase("follows");
    root.erase("read_only_but");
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

} // namespace

toml::table parseDocument(std::string_view text, const std::string& name)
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

bool hasKnownVersion(const toml::table& root, const std::string& name)
{
    if (!root.contains("version"))
        return false;
    const Field field{root.get("version"), &name, "version"};
    const auto version = field.as<std::int64_t>("the number 1, without quotes");
    if (version != policyVersion) {
        field.fail("this Cordon reads version 1, not " + std::to_string(version)
                   + (version > policyVersion ? "; upgrade Cordon" : ""));
    }
    return true;
}

Layer parseLayer(std::string_view text, const std::string& name, LayerKind kind)
{
    toml::table root = parseDocument(text, name);
    Layer layer;
    readVersion(root, name, layer);
    if (kind == LayerKind::Preset)
        takePresetKeys(root, name, layer);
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
