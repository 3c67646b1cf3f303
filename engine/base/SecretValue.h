#pragma once

#include <string>
#include <string_view>

namespace cordon {

/// A secret's value. It converts to nothing, so no log line or JSON member takes it by accident.
class SecretValue {
public:
    static constexpr std::size_t maxBytes = 16 << 10;

    SecretValue() = default;
    explicit SecretValue(std::string bytes) : m_bytes{std::move(bytes)} {}

    /// From what a user or a command wrote, without a byte-order mark or the blanks and line ends
    /// around it. Throws InvalidInput, quoting nothing, unless the rest is UTF-8 text.
    [[nodiscard]] static SecretValue fromText(std::string_view text);

    [[nodiscard]] const std::string& reveal() const { return m_bytes; }
    bool operator==(const SecretValue&) const = default;

private:
    std::string m_bytes;
};

/// Throws InvalidInput unless it could name an environment variable.
void requireSecretName(std::string_view name);

} // namespace cordon
