#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cordon {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they are");

[[nodiscard]] std::string encodeNumber(std::uint32_t number);
/// Takes a number off the front. Throws Protocol if there is none.
std::uint32_t takeNumber(std::string_view& bytes);

/// A type and a payload behind their length.
[[nodiscard]] std::string encodePacket(std::uint8_t type, std::string_view payload);

template <typename Type>
[[nodiscard]] std::string encodePacket(Type type, std::string_view payload = {})
{
    return encodePacket(static_cast<std::uint8_t>(type), payload);
}

struct Packet {
    std::uint8_t type = 0;
    /// Valid until the reader is next fed.
    std::string_view payload;
};

/// Cuts a byte stream into messages that each start with a length.
class MessageReader {
public:
    /// Whether the length counts its own four bytes, as FUSE's does.
    enum class Length { Exclusive, Inclusive };

    explicit MessageReader(std::size_t maxBytes, Length length = Length::Exclusive)
        : m_maxBytes{maxBytes}, m_length{length}
    {
    }

    void feed(std::string_view bytes);
    /// A whole message with its length, valid until the next feed(). Throws Protocol on a length
    /// that is empty or past the limit, as soon as that is read.
    [[nodiscard]] std::optional<std::string_view> next();
    [[nodiscard]] std::optional<Packet> nextPacket();

private:
    std::size_t m_maxBytes;
    Length m_length;
    std::string m_buffer;
    std::size_t m_start = 0;
};

} // namespace cordon
