#pragma once

// SSH's data types (RFC 4251, section 5).

#include <cstdint>
#include <string>
#include <string_view>

namespace cordon {

[[nodiscard]] std::string sshNumber(std::uint32_t number);
[[nodiscard]] std::string sshString(std::string_view bytes);

/// Takes values off the front of bytes that outlive it. Throws Protocol if one is cut short.
class SshReader {
public:
    explicit SshReader(std::string_view bytes) : m_rest{bytes} {}

    std::uint8_t byte() { return static_cast<std::uint8_t>(take(1)[0]); }
    std::uint32_t number();
    std::uint64_t longNumber();
    std::string_view string() { return take(number()); }

    [[nodiscard]] std::string_view rest() const { return m_rest; }
    void requireEnd() const;

private:
    std::string_view take(std::size_t count);

    std::string_view m_rest;
};

} // namespace cordon
