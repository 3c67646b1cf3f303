#pragma once

#include "engine/policy/Policy.h"

#include <optional>

namespace cordon {

constexpr std::size_t maxPolicyBytes = 256 << 10;

/// A value, and where it was written: "policy.toml:4: limits.memory".
template <typename Value>
struct Setting {
    Value value;
    std::string place;
};

/// What one policy file or preset says.
struct Layer {
    std::vector<Setting<std::string>> presets;
    std::vector<NetworkRule> rules;
    std::vector<HostPattern> internal;
    std::vector<Route> routes;
    std::optional<Setting<Path>> extraCa;
    std::vector<std::string> locked, hidden, watched, privatePaths;
    std::optional<Setting<bool>> readOnly;
    std::optional<Setting<bool>> strict, offline;
    std::optional<Setting<bool>> sudo;
    Policy::Recipe image;
    std::optional<Setting<std::uint64_t>> memoryBytes;
    std::optional<Setting<unsigned>> cpus, processes;
    std::optional<Setting<std::uint64_t>> diskBytes;
    std::optional<Setting<Duration>> ttl;
    std::optional<Setting<Duration>> approvalTimeout;
    std::optional<Setting<std::uint64_t>> writeBytes;
    std::optional<Setting<std::uint64_t>> undoBytes;
    std::optional<Setting<Duration>> undoAge;
    /// Only its lists. The single values follow.
    Traffic traffic;
    std::optional<Setting<Proxy>> proxy; ///< Only its endpoint and user.
    std::optional<Setting<std::string>> proxyPassword;
    std::vector<HostPattern> noProxy;
    std::optional<Setting<Webhook>> webhook;
    std::optional<Setting<ScanAction>> scanKeys, scanTokens, scanPersonal;
    std::optional<Setting<std::uint64_t>> sentBytes, bytesPerSecond, tokensPerDay;
    std::vector<std::string> warnings;
    /// Presets only: the tools whose mirrors are allowed too, or "git" for the workspace's remotes.
    std::vector<std::string> follows;
    /// Presets only: keeps each allowed host to reading, and to these requests, whose host is "*".
    std::optional<std::vector<RequestPattern>> readOnlyBut;
};

template <typename Item>
void append(std::vector<Item>& list, const std::vector<Item>& more)
{
    list.insert(list.end(), more.begin(), more.end());
}

/// As a policy spells it.
[[nodiscard]] std::string_view nameOf(ScanAction action);

enum class LayerKind { File, Preset };

/// Pure. `name` stands for the text in messages. Throws Error{Policy} with the line and the key.
[[nodiscard]] Layer parseLayer(std::string_view text, const std::string& name,
                               LayerKind kind = LayerKind::File);

/// Throw InvalidInput for an amount that no sandbox can run with.
[[nodiscard]] std::uint64_t checkedMemory(std::uint64_t bytes);
[[nodiscard]] unsigned checkedCpus(std::int64_t cpus);

} // namespace cordon
