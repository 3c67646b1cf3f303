#pragma once

#include "engine/policy/Layer.h"

namespace cordon {

/// A policy file, read once, so that what is trusted is what is used.
struct PolicyFile {
    enum class Links { Follow, Refuse };

    Path path;
    std::string text;
    Layer layer;

    /// Empty if nothing is there. Anything else but a small, valid, regular file throws
    /// Error{Policy}; none makes it wait.
    [[nodiscard]] static std::optional<PolicyFile> read(const Path& path, Links links);
    /// The same, whatever the text says.
    [[nodiscard]] static std::optional<std::string> readText(const Path& path, Links links);

    /// Where network.extra_ca leads. Needs that setting.
    [[nodiscard]] Path certificateFile() const;
    /// The certificates of network.extra_ca, if it is set. Throws Error{Policy}.
    [[nodiscard]] std::string readCertificates() const;
};

/// As PEM, without anything else that the file holds. Throws if there is none.
[[nodiscard]] std::string readCertificateFile(const Path& file);

} // namespace cordon
