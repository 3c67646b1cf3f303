#pragma once

#include "engine/base/Files.h"

#include <memory>

struct evp_pkey_st;

namespace cordon {

/// An Ed25519 private key. Public keys (32 bytes) and signatures (64) are raw.
class SigningKey {
public:
    [[nodiscard]] static SigningKey generate();
    /// Reads a PKCS #8 PEM file. Throws if it holds anything but an Ed25519 key.
    [[nodiscard]] static SigningKey load(const Path& file);
    /// Durably, and for this user alone.
    void save(const Path& file) const;

    [[nodiscard]] std::string publicKey() const;
    [[nodiscard]] std::string sign(std::string_view message) const;

private:
    explicit SigningKey(evp_pkey_st* key);

    std::shared_ptr<evp_pkey_st> m_key;
};

/// False for a malformed key or signature, too.
[[nodiscard]] bool isSignedBy(std::string_view publicKey, std::string_view message,
                              std::string_view signature);

/// "sha256:" and the digest of the key, in hex.
[[nodiscard]] std::string fingerprintOf(std::string_view publicKey);

} // namespace cordon
