#include "engine/policy/Trust.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Stored.h"
#include "engine/base/Text.h"
#include "engine/crypto/Sha256.h"
#include "engine/policy/Project.h"

#include <algorithm>

namespace cordon {
namespace {

constexpr int trustVersion = 1;

/// From a workspace's path to its digest.
using Trusted = std::map<std::string, std::string>;

Path trustFile(const Paths& paths, const Path& workspace)
{
    return paths.data / "trust" / (projectOf(workspace).key + ".json");
}

Trusted readTrusted(const Path& file)
{
    if (!std::filesystem::exists(file))
        return {};
    return readStored(file, trustVersion,
                      [](const Json& stored) { return stored.at("workspaces").get<Trusted>(); });
}

} // namespace

std::string trustDigest(const PolicyFile& file, const std::string& certificates)
{
    const std::string own = toHex(sha256(file.text));
    return certificates.empty() ? own : own + '+' + toHex(sha256(certificates));
}

std::optional<std::string> trustedCertificates(const Paths& paths, const PolicyFile& file)
{
    const Trusted trusted = readTrusted(trustFile(paths, file.path.parent_path()));
    const auto anyStartsWith = [&trusted](const std::string& digest) {
        return std::ranges::any_of(
            trusted, [&digest](const auto& entry) { return entry.second.starts_with(digest); });
    };
    if (!anyStartsWith(trustDigest(file, {})))
        return std::nullopt;
    std::string certificates = file.readCertificates();
    if (!anyStartsWith(trustDigest(file, certificates)))
        return std::nullopt;
    return certificates;
}

void storeTrust(const Paths& paths, const Path& workspace, const std::string& digest)
{
    const Path file = trustFile(paths, workspace);
    const Fd lock = lockFile(makePrivateFolder(file.parent_path()) / "lock");
    Trusted trusted = readTrusted(file);
    trusted[validUtf8(std::filesystem::canonical(workspace).string())] = digest;
    writeStoredJson(file, trustVersion, {{"workspaces", trusted}});
}

} // namespace cordon
