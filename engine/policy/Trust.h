#pragma once

#include "engine/base/Paths.h"
#include "engine/policy/PolicyFile.h"

namespace cordon {

/// What trust is given to: the file's exact bytes and the certificates that it names.
[[nodiscard]] std::string trustDigest(const PolicyFile& file, const std::string& certificates);

/// The file's certificates, perhaps none, if it is trusted with them; nothing if it is not. A file
/// whose own bytes are not trusted makes this read no other.
[[nodiscard]] std::optional<std::string> trustedCertificates(const Paths& paths,
                                                             const PolicyFile& file);

/// Each worktree of a project holds one digest, which counts in all of them.
void storeTrust(const Paths& paths, const Path& workspace, const std::string& digest);

} // namespace cordon
