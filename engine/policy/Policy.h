#pragma once

#include "engine/base/Files.h"
#include "engine/base/Time.h"
#include "engine/policy/Traffic.h"

#include <cstdint>
#include <string>
#include <vector>

namespace cordon {

struct NetworkRule {
    HostPattern pattern;
    Verdict verdict = Verdict::Deny;
    std::string origin; ///< For people: "policy.toml:4", "the preset github".
    bool byAdministrator = false;
    bool weak = false; ///< A preset's denial: it counts only where no other rule matches.

    /// "deny *.example.com (policy.toml:4)".
    [[nodiscard]] std::string text() const;
};

struct Route {
    Endpoint from;
    Endpoint to;
    bool byAdministrator = false;
};

/// Every layer, merged. As constructed, it is the built-in layer.
struct Policy {
    struct Network {
        std::vector<NetworkRule> rules;
        std::vector<HostPattern> internal;
        std::vector<Route> routes; ///< At most one for each `from`.
    } network;
    Traffic traffic;

    /// Globs: `*`, `?` and `**`, in any letter case. One without a slash matches at any depth, one
    /// with a slash (perhaps a leading one) from the workspace's root. None ends in a slash.
    struct Files {
        std::vector<std::string> locked, hidden, watched;
        /// Folders on the sandbox's own disk. Written like the globs, but with no wildcard.
        std::vector<std::string> privatePaths;
        bool readOnly = false;
    } files;

    /// The profile: guarded paths are locked, and deleting or changing the permissions of an
    /// existing file asks.
    bool strict = false;
    /// The profile: only routes lead anywhere, and no other host asks.
    bool offline = false;
    bool sudo = false;

    /// What the guest's system is made from.
    struct Recipe {
        /// An image's name. Empty for the tier's own.
        std::string base;
        std::vector<std::string> packages;
        /// Shell commands.
        std::vector<std::string> setup;
        /// Files of the workspace that the steps read, from its root.
        std::vector<std::string> inputs;

        [[nodiscard]] bool hasSteps() const { return !packages.empty() || !setup.empty(); }
    } image;

    struct Limits {
        std::uint64_t memoryBytes = std::uint64_t{4} << 30;
        unsigned cpus = 2;
        unsigned processes = 4096; ///< Threads count too.
        std::uint64_t diskBytes = std::uint64_t{32} << 30;
        Duration ttl = std::chrono::hours{24};
        Duration approvalTimeout = std::chrono::seconds{60};
        std::uint64_t writeBytes = 0; ///< To the host, in one run. 0 for no limit.
        std::uint64_t undoBytes = std::uint64_t{2} << 30;
        Duration undoAge = std::chrono::days{7};
    } limits;

    std::string extraCaPem; ///< Certificates only, whatever else their files held.
    std::vector<std::string> warnings;
    /// A sentence for each setting that this release cannot honour. Start nothing unless empty.
    std::vector<std::string> unsupported;
    /// The policy and certificate files that were read, by their real paths.
    std::vector<Path> sourceFiles;
    std::string digest; ///< SHA-256, in hex, of everything above.
};

/// A versioned snapshot, from which a restarted engine enforces exactly the same.
[[nodiscard]] std::string savePolicy(const Policy& policy);
/// Throws Storage if the snapshot is damaged, or of a newer version.
[[nodiscard]] Policy restorePolicy(std::string_view snapshot);
/// What `digest` should hold.
[[nodiscard]] std::string digestOf(const Policy& policy);

/// "4GiB", "512 MB", "1.5G". Throws InvalidInput.
[[nodiscard]] std::uint64_t parseByteSize(std::string_view text);
/// "60s", "24h", "1h30m". Throws InvalidInput.
[[nodiscard]] Duration parseDuration(std::string_view text);
/// In the largest unit that loses nothing.
[[nodiscard]] std::string formatByteSize(std::uint64_t bytes);
[[nodiscard]] std::string formatDuration(Duration duration);

} // namespace cordon
