#pragma once

// Where the files of an agent's disk come from. Each runs the user's own tool, with its mirror,
// proxy and certificates, in `scratch`, and none lets a package's code run. All block.

#include "engine/agents/AgentProfile.h"

namespace cordon {

struct Download {
    const AgentPackage& package;
    /// For messages.
    std::string title;
    Path scratch;
    /// The disk's root.
    Path tree;
};

/// The version that fetchFromNpm() would bring.
[[nodiscard]] std::string versionOnNpm(const Download& download);

/// Fills node_modules/. Returns the version.
[[nodiscard]] std::string fetchFromNpm(const Download& download);

/// Fills site/ with wheels for the guest's Python, and site/bin/ with their scripts. Returns the
/// version.
[[nodiscard]] std::string fetchFromPypi(const Download& download);

/// A Node or a Python that only the agent uses.
struct OwnRuntime {
    std::string title;
    /// As conda-forge knows it.
    std::string request;
    /// Below the tree.
    Path program;
};

[[nodiscard]] std::optional<OwnRuntime> ownRuntimeOf(const AgentPackage& package);
/// Fills node/ or python/ with conda-forge's build and its libraries.
void fetchRuntime(const Download& download, const OwnRuntime& runtime);

} // namespace cordon
