#pragma once

// What is hashed and signed for an approval. The log depends on every byte: see docs/audit.md.

#include "engine/approvals/Approvals.h"
#include "engine/crypto/Ed25519.h"

namespace cordon {

/// Covers all that the user is shown of the request, and the id, so that no two prompts share one.
/// In hex.
[[nodiscard]] std::string hashOfRequest(const std::string& id, const ApprovalRequest& request);

/// A person's yes to one request.
struct Grant {
    std::string requestHash;
    Scope scope = Scope::Once;
    std::string by;
    TimePoint time;
    TimePoint validUntil;
    std::string signature;

    [[nodiscard]] std::string message() const;
    /// Whether it is signed by that key, for that request, and still valid.
    [[nodiscard]] bool allows(const std::string& hash, std::string_view publicKey,
                              TimePoint now) const;
};

} // namespace cordon
