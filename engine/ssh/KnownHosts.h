#pragma once

#include "engine/base/Files.h"
#include "engine/policy/Endpoint.h"
#include "engine/ssh/HostKey.h"

namespace cordon {

/// OpenSSH's known_hosts files, with hashed names, patterns, @cert-authority and @revoked. As in
/// OpenSSH, a line that cannot be read counts for nothing.
class KnownHosts {
public:
    explicit KnownHosts(std::string_view text);
    /// Those of the user with this home, and the system's. Blocks. Throws if one exists and cannot
    /// be read: it might revoke a key.
    [[nodiscard]] static KnownHosts ofUser(const Path& home);

    [[nodiscard]] bool vouchesFor(const Endpoint& host, const HostKey& key, TimePoint now) const;
    /// The hosts that are spelled out, neither hashed nor as a pattern.
    [[nodiscard]] std::vector<Endpoint> named() const;
    /// Lines that say the same of this host, and nothing of any other.
    [[nodiscard]] std::string linesFor(const Endpoint& host) const;

private:
    struct Entry {
        std::string marker;
        std::string hosts;
        std::string type;
        std::string key;
    };

    [[nodiscard]] std::vector<const Entry*> entriesFor(const Endpoint& host) const;

    std::vector<Entry> m_entries;
};

} // namespace cordon
