#include "engine/webhook/Signature.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/Numbers.h"
#include "engine/base/Text.h"

#include <openssl/crypto.h>
#include <openssl/hmac.h>

namespace cordon::webhook {
namespace {

std::string hmacOf(std::string_view key, const std::string& start, std::string_view body)
{
    const std::string text = start + ':' + std::string{body};
    std::string digest(32, '\0');
    if (HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), unsignedOf(text), text.size(),
             writableOf(digest), nullptr)
        == nullptr)
        throw Error{ErrorCode::System, "cannot compute an HMAC"};
    return toHex(digest);
}

std::int64_t secondsOf(TimePoint time)
{
    return std::chrono::floor<std::chrono::seconds>(time.time_since_epoch()).count();
}

} // namespace

Headers signMessage(std::string_view key, TimePoint now, std::string_view body)
{
    const std::string timestamp = std::to_string(secondsOf(now));
    return {{"Cordon-Timestamp", timestamp},
            {"Cordon-Signature", "v1=" + hmacOf(key, "request:" + timestamp, body)}};
}

Signature Signature::of(const Message& callback, TimePoint now)
{
    const bool slack = callback.find("x-slack-signature").has_value();
    const auto timestamp = callback.find(slack ? "x-slack-request-timestamp" : "cordon-timestamp");
    const auto value = callback.find(slack ? "x-slack-signature" : "cordon-signature");
    if (!timestamp || !value)
        throw Error{ErrorCode::Forbidden,
                    "it needs the headers Cordon-Timestamp and Cordon-Signature"};

    const std::int64_t seconds = wholeNumber<std::int64_t>(*timestamp).value_or(0);
    if (seconds < secondsOf(now - maxAge) || seconds > secondsOf(now + maxAge)) {
        throw Error{ErrorCode::Forbidden,
                    "its timestamp must be in seconds since 1970, and within five minutes of now"};
    }
    return {slack ? Scheme::Slack : Scheme::Cordon, std::string{*timestamp}, asciiLower(*value)};
}

bool Signature::isBy(std::string_view key, std::string_view body) const
{
    const std::string expected = scheme == Scheme::Slack
                                     ? "v0=" + hmacOf(key, "v0:" + timestamp, body)
                                     : "v1=" + hmacOf(key, "answer:" + timestamp, body);
    return key.size() >= minKeyBytes && value.size() == expected.size()
           && CRYPTO_memcmp(value.data(), expected.data(), expected.size()) == 0;
}

} // namespace cordon::webhook
