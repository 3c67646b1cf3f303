#pragma once

#include "engine/base/Time.h"

#include <optional>
#include <vector>

namespace cordon {

/// What a server shows: an Ed25519, ECDSA or RSA key, perhaps in one of OpenSSH's certificates.
struct HostKey {
    struct Certificate {
        /// The key that signed it.
        std::string authority;
        /// Patterns for the hosts' names.
        std::vector<std::string> principals;
        /// In seconds since 1970.
        std::uint64_t validAfter = 0;
        std::uint64_t validBefore = 0;
    };

    /// In SSH's encoding, without the certificate.
    std::string key;
    /// Set only for a host's certificate, with no critical option, whose signature holds.
    std::optional<Certificate> certificate;

    /// Throws Protocol.
    [[nodiscard]] static HostKey parse(std::string_view blob);
};

/// Key and signature are in SSH's encoding. False if either is malformed, and for SHA-1.
[[nodiscard]] bool isSshSignature(std::string_view key, std::string_view message,
                                  std::string_view signature);

/// As OpenSSH prints it: "SHA256:…".
[[nodiscard]] std::string sshFingerprint(std::string_view key);

} // namespace cordon
