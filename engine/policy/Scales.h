#pragma once

// Which of two values of a single setting is the looser.

#include "engine/policy/Layer.h"

namespace cordon::scale {

/// How the values of a setting compare, and are shown. Usually less is stricter.
struct Amount {
    static bool exceeds(auto value, auto other) { return value > other; }
    static std::string text(bool value) { return value ? "true" : "false"; }
    static std::string text(unsigned count) { return std::to_string(count); }
    static std::string text(std::uint64_t bytes) { return formatByteSize(bytes); }
    static std::string text(Duration time) { return formatDuration(time); }
};
struct Restriction : Amount {
    static bool exceeds(bool value, bool other) { return !value && other; }
};
struct Strictness : Restriction {
    static std::string text(bool strict) { return strict ? "strict" : "balanced"; }
};
struct Reach : Restriction {
    static std::string text(bool offline) { return offline ? "offline" : "balanced"; }
};
struct BytesOrNoLimit {
    static bool exceeds(std::uint64_t value, std::uint64_t other)
    {
        return other != 0 && (value == 0 || value > other);
    }
    static std::string text(std::uint64_t bytes)
    {
        return bytes == 0 ? "0" : formatByteSize(bytes);
    }
};
struct CountOrNoLimit : BytesOrNoLimit {
    static std::string text(std::uint64_t count) { return std::to_string(count); }
};
/// More takes the user's disk, and less takes their way back: neither is a tightening.
struct Retention : Amount {};
struct Scanning {
    /// An approval can send what "redact" never does.
    static bool exceeds(ScanAction value, ScanAction other)
    {
        return value > other || (value == ScanAction::Ask && other == ScanAction::Redact);
    }
    static std::string text(ScanAction action) { return std::string{nameOf(action)}; }
};

/// Calls `visit` with the key, the layer's member, the policy's value and the scale of each single
/// setting.
template <typename Visit>
void forEachLimit(Policy& policy, Visit visit)
{
    Policy::Limits& limits = policy.limits;
    visit("profile", &Layer::strict, policy.strict, Strictness{});
    visit("profile", &Layer::offline, policy.offline, Reach{});
    visit("files.read_only", &Layer::readOnly, policy.files.readOnly, Restriction{});
    visit("guest.sudo", &Layer::sudo, policy.sudo, Amount{});
    visit("limits.memory", &Layer::memoryBytes, limits.memoryBytes, Amount{});
    visit("limits.cpus", &Layer::cpus, limits.cpus, Amount{});
    visit("limits.processes", &Layer::processes, limits.processes, Amount{});
    visit("limits.disk", &Layer::diskBytes, limits.diskBytes, Amount{});
    visit("limits.ttl", &Layer::ttl, limits.ttl, Amount{});
    visit("limits.approval_timeout", &Layer::approvalTimeout, limits.approvalTimeout, Amount{});
    visit("limits.write_bytes", &Layer::writeBytes, limits.writeBytes, BytesOrNoLimit{});
    visit("limits.undo_size", &Layer::undoBytes, limits.undoBytes, Retention{});
    visit("limits.undo_age", &Layer::undoAge, limits.undoAge, Retention{});
    Traffic& traffic = policy.traffic;
    visit("limits.sent_bytes", &Layer::sentBytes, traffic.maxSentBytes, BytesOrNoLimit{});
    visit("limits.bandwidth", &Layer::bytesPerSecond, traffic.maxBytesPerSecond, BytesOrNoLimit{});
    visit("limits.tokens_per_day", &Layer::tokensPerDay, traffic.maxTokensPerDay, CountOrNoLimit{});
    visit("scan.keys", &Layer::scanKeys, traffic.scan.keys, Scanning{});
    visit("scan.tokens", &Layer::scanTokens, traffic.scan.tokens, Scanning{});
    visit("scan.personal", &Layer::scanPersonal, traffic.scan.personal, Scanning{});
}

} // namespace cordon::scale
