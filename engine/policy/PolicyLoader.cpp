#include "engine/policy/PolicyLoader.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/policy/Decision.h"
#include "engine/policy/Presets.h"
#include "engine/policy/Project.h"
#include "engine/policy/Trust.h"

#include <algorithm>
#include <map>
#include <set>

namespace cordon {
namespace {

namespace fs = std::filesystem;
using Links = PolicyFile::Links;

constexpr auto projectFileName = ".cordon.toml";

template <typename Item>
void append(std::vector<Item>& list, const std::vector<Item>& more)
{
    list.insert(list.end(), more.begin(), more.end());
}

std::string textOf(bool value)
{
    return value ? "true" : "false";
}
std::string textOf(unsigned count)
{
    return std::to_string(count);
}
std::string textOf(std::uint64_t bytes)
{
    return formatByteSize(bytes);
}
std::string textOf(Duration time)
{
    return formatDuration(time);
}

/// How the values of a single setting compare, and are shown. Usually less is stricter.
struct Amount {
    static bool exceeds(auto value, auto other) { return value > other; }
    static std::string text(auto value) { return textOf(value); }
};
struct Restriction : Amount {
    static bool exceeds(bool value, bool other) { return !value && other; }
};
struct Profile : Restriction {
    static std::string text(bool strict) { return strict ? "strict" : "balanced"; }
};
struct AmountOrNoLimit : Amount {
    static bool exceeds(std::uint64_t value, std::uint64_t other)
    {
        return other != 0 && (value == 0 || value > other);
    }
    static std::string text(std::uint64_t bytes) { return bytes == 0 ? "0" : textOf(bytes); }
};
/// More takes the user's disk, and less takes their way back: neither is a tightening.
struct Retention : Amount {};

/// Calls `visit` with the key, the layer's member, the policy's value and the scale of each single
/// setting.
template <typename Visit>
void forEachLimit(Policy& policy, Visit visit)
{
    Policy::Limits& limits = policy.limits;
    visit("profile", &Layer::strict, policy.strict, Profile{});
    visit("files.read_only", &Layer::readOnly, policy.files.readOnly, Restriction{});
    visit("guest.sudo", &Layer::sudo, policy.sudo, Amount{});
    visit("limits.memory", &Layer::memoryBytes, limits.memoryBytes, Amount{});
    visit("limits.cpus", &Layer::cpus, limits.cpus, Amount{});
    visit("limits.ttl", &Layer::ttl, limits.ttl, Amount{});
    visit("limits.approval_timeout", &Layer::approvalTimeout, limits.approvalTimeout, Amount{});
    visit("limits.write_bytes", &Layer::writeBytes, limits.writeBytes, AmountOrNoLimit{});
    visit("limits.undo_size", &Layer::undoBytes, limits.undoBytes, Retention{});
    visit("limits.undo_age", &Layer::undoAge, limits.undoAge, Retention{});
}

/// Leaves in `layer` only what tightens `below`, and describes the rest.
std::vector<std::string> takeWidenings(Layer& layer, Policy below)
{
    std::vector<std::string> taken;
    for (const auto& preset : std::exchange(layer.presets, {}))
        taken.push_back("preset " + preset.value);
    for (NetworkRule& rule : std::exchange(layer.rules, {})) {
        if (rule.verdict == Verdict::Deny)
            layer.rules.push_back(std::move(rule));
        else
            taken.push_back(std::string{nameOf(rule.verdict)} + ' ' + rule.pattern.text());
    }
    for (const HostPattern& pattern : std::exchange(layer.internal, {}))
        taken.push_back("internal " + pattern.text());
    for (const Route& route : std::exchange(layer.routes, {}))
        taken.push_back("route " + route.from.text() + " to " + route.to.text());
    if (const auto file = std::exchange(layer.extraCa, {}))
        taken.push_back("extra_ca " + printable(file->value.string()));
    append(taken, std::exchange(layer.unsupported, {}));
    // What is written to a private path is lost with the sandbox.
    for (const std::string& path : std::exchange(layer.privatePaths, {}))
        taken.push_back("private " + printable(path));
    forEachLimit(
        below, [&]<typename Scale>(const std::string& key, auto member, auto present, Scale) {
            auto& setting = layer.*member;
            if (!setting || setting->value == present)
                return;
            if (std::is_same_v<Scale, Retention> || Scale::exceeds(setting->value, present))
                taken.push_back(key + ' ' + Scale::text(std::exchange(setting, {})->value));
        });
    return taken;
}

/// Lays layers over one another, lowest first.
class Merger {
public:
    void addAdministrator(const PolicyFile& file)
    {
        m_caps = file.layer;
        addFile(file, file.readCertificates(), true);
    }

    void addFile(const PolicyFile& file, const std::string& certificates,
                 bool byAdministrator = false)
    {
        add(file.layer, byAdministrator);
        m_policy.extraCaPem += certificates;
        m_policy.sourceFiles.push_back(fs::weakly_canonical(file.path));
        if (file.layer.extraCa)
            m_policy.sourceFiles.push_back(fs::weakly_canonical(file.certificateFile()));
    }

    void addUntrusted(PolicyFile file)
    {
        auto ignored = takeWidenings(file.layer, m_policy);
        addFile(file, {});
        if (ignored.empty())
            return;
        if (constexpr std::size_t shown = 5; ignored.size() > shown) {
            ignored[shown] = "and " + std::to_string(ignored.size() - shown) + " more";
            ignored.resize(shown + 1);
        }
        warn(printable(file.path.string())
             + " is not trusted, so only its denials, locks and lower limits count. Ignored: "
             + join(ignored, ", ") + ". Read it, then run `cordon policy trust`");
    }

    void add(const Layer& layer, bool byAdministrator = false)
    {
        for (const auto& preset : layer.presets) {
            if (m_presets.insert(preset.value).second)
                add(loadPreset(preset.value), byAdministrator);
        }
        for (NetworkRule rule : layer.rules) {
            rule.byAdministrator = byAdministrator;
            m_policy.network.rules.push_back(std::move(rule));
        }
        for (const Route& route : layer.routes)
            addRoute({route.from, route.to, byAdministrator});
        append(m_policy.network.internal, layer.internal);
        append(m_policy.files.locked, layer.locked);
        append(m_policy.files.hidden, layer.hidden);
        append(m_policy.files.watched, layer.watched);
        append(m_policy.files.privatePaths, layer.privatePaths);
        append(m_policy.warnings, layer.warnings);
        append(m_policy.unsupported, layer.unsupported);
        addLimits(layer);
    }

    void warn(std::string warning) { m_policy.warnings.push_back(std::move(warning)); }

    /// A leading slash means the workspace's root, so the host's own path would match nothing.
    void warnOfHostPaths(const Path& workspace)
    {
        const Policy::Files& files = m_policy.files;
        for (const auto* list :
             {&files.locked, &files.hidden, &files.watched, &files.privatePaths}) {
            for (const std::string& pattern : *list) {
                if (pattern.starts_with(workspace.relative_path().native() + '/'))
                    warn("the file pattern /" + pattern
                         + " is taken from the workspace's root; leave out "
                         + printable(workspace.native()));
            }
        }
    }

    [[nodiscard]] Policy finish()
    {
        for (const auto& entry : m_routes)
            m_policy.network.routes.push_back(entry.second);
        warnOfUnreachableAddresses();
        m_policy.digest = digestOf(m_policy);
        return std::move(m_policy);
    }

private:
    void addRoute(const Route& route)
    {
        Route& present = m_routes.try_emplace(route.from.text(), route).first->second;
        if (!present.byAdministrator)
            present = route;
        else if (present.to != route.to)
            warn("the administrator's route for " + route.from.text() + " cannot be replaced");
    }

    void addLimits(const Layer& layer)
    {
        forEachLimit(m_policy, [&](const std::string&, auto member, auto& value, auto scale) {
            const auto& setting = layer.*member;
            const auto& cap = m_caps.*member;
            if (!setting)
                return;
            value = cap && scale.exceeds(setting->value, cap->value) ? cap->value : setting->value;
            if (value != setting->value)
                warn(setting->place + ": the administrator holds this to " + scale.text(value));
        });
    }

    /// An easy slip: allowing a local server's address looks as if it were enough.
    void warnOfUnreachableAddresses()
    {
        const Policy reach{.network = {{}, m_policy.network.internal, m_policy.network.routes}};
        std::size_t warned = 0;
        for (const NetworkRule& rule : m_policy.network.rules) {
            const HostPattern& pattern = rule.pattern;
            if (rule.verdict != Verdict::Allow || pattern.ports != HostPattern::Ports::One)
                continue;
            const Endpoint endpoint{pattern.host, pattern.port};
            if (!decide({}, endpoint).remedy.empty() && warned++ < 5) {
                if (const auto decision = decide(reach, endpoint); !decision.remedy.empty())
                    warn(rule.text() + " is not enough: " + decision.reason + "; "
                         + decision.remedy);
            }
        }
    }

    Policy m_policy;
    Layer m_caps;
    std::set<std::string> m_presets;
    std::map<std::string, Route> m_routes;
};

PolicyFile requireFile(const Path& path)
{
    auto file = PolicyFile::read(path, Links::Follow);
    if (!file)
        throw Error{ErrorCode::Policy, "there is no policy file " + printable(path.string())};
    return std::move(*file);
}

void addProject(Merger& merger, const Paths& paths, const PolicySources& sources)
{
    const Path path = sources.workspace / projectFileName;
    std::error_code ignored;
    if (fs::equivalent(path, sources.file, ignored))
        return; // The user chose it with --policy.
    if (auto file = PolicyFile::read(path, Links::Refuse)) {
        if (const auto certificates = trustedCertificates(paths, *file))
            merger.addFile(*file, *certificates);
        else
            merger.addUntrusted(std::move(*file));
        return;
    }
    const Path above = projectOf(sources.workspace).root / projectFileName;
    if (fs::exists(above, ignored) && !fs::equivalent(above, sources.file, ignored))
        merger.warn(printable(above.string()) + " does not apply: it is not in the workspace");
}

Layer flagsLayer(const PolicySources& sources)
{
    Layer layer;
    if (sources.memoryBytes)
        layer.memoryBytes = {checkedMemory(*sources.memoryBytes), "--memory"};
    if (sources.cpus)
        layer.cpus = {checkedCpus(*sources.cpus), "--cpus"};
    for (const std::string& name : sources.agentPresets)
        layer.presets.push_back({name});
    return layer;
}

} // namespace

Policy loadPolicy(const Paths& paths, const PolicySources& sources)
{
    Merger merger;
    if (const auto file = PolicyFile::read(sources.administratorFile, Links::Follow))
        merger.addAdministrator(*file);
    if (const auto file = PolicyFile::read(paths.config / "policy.toml", Links::Follow))
        merger.addFile(*file, file->readCertificates());
    if (!sources.workspace.empty())
        addProject(merger, paths, sources);
    if (!sources.file.empty()) {
        const PolicyFile file = requireFile(sources.file);
        merger.addFile(file, file.readCertificates());
    }
    merger.add(flagsLayer(sources));
    if (!sources.workspace.empty())
        merger.warnOfHostPaths(sources.workspace);
    return merger.finish();
}

std::vector<std::string> checkPolicyFile(const Path& file)
{
    const PolicyFile read = requireFile(file);
    Merger merger;
    merger.addFile(read, read.readCertificates());
    Policy policy = merger.finish();
    for (const std::string& setting : policy.unsupported)
        policy.warnings.push_back(setting + ", so no sandbox starts with this setting");
    return policy.warnings;
}

ProjectPolicy inspectProjectPolicy(const Paths& paths, const PolicySources& sources)
{
    const Path& workspace = sources.workspace;
    auto file = PolicyFile::read(workspace / projectFileName, Links::Refuse);
    if (!file) {
        throw Error{ErrorCode::NotFound,
                    printable(workspace.string()) + " has no " + projectFileName + " to trust"};
    }
    std::string digest = trustDigest(*file, file->readCertificates());
    Policy below = loadPolicy(paths, {.administratorFile = sources.administratorFile});
    return {file->path, std::move(digest), takeWidenings(file->layer, std::move(below))};
}

void trustProjectPolicy(const Paths& paths, const ProjectPolicy& inspected)
{
    storeTrust(paths, inspected.file.parent_path(), inspected.digest);
}

} // namespace cordon
