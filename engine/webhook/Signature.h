#pragma once

// HMAC-SHA256 over "LABEL:TIMESTAMP:BODY". Messages and answers have different labels, so a
// message's signature never passes for an answer's.

#include "engine/base/Time.h"
#include "engine/http/Message.h"

namespace cordon::webhook {

/// A shorter key could be guessed from one signed message.
constexpr std::size_t minKeyBytes = 16;
constexpr std::chrono::seconds maxAge{300};

[[nodiscard]] Headers signMessage(std::string_view key, TimePoint now, std::string_view body);

enum class Scheme { Cordon, Slack };

/// What a callback's headers claim.
struct Signature {
    Scheme scheme = Scheme::Cordon;
    std::string timestamp;
    std::string value;

    /// Throws Forbidden if there is none, or it is not fresh.
    [[nodiscard]] static Signature of(const Message& callback, TimePoint now);

    /// In constant time.
    [[nodiscard]] bool isBy(std::string_view key, std::string_view body) const;
};

} // namespace cordon::webhook
