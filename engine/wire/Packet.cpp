#include "engine/wire/Packet.h"

#include "engine/base/Error.h"

#include <cstring>

namespace cordon {
namespace {

constexpr std::size_t numberBytes = sizeof(std::uint32_t);

} // namespace

std::string encodeNumber(std::uint32_t number)
{
    return {reinterpret_cast<const char*>(&number), numberBytes};
}

std::uint32_t takeNumber(std::string_view& bytes)
{
    if (bytes.size() < numberBytes)
        throw Error{ErrorCode::Protocol, "a message is cut short"};
    std::uint32_t number = 0;
    std::memcpy(&number, bytes.data(), numberBytes);
    bytes.remove_prefix(numberBytes);
    return number;
}

std::string encodePacket(std::uint8_t type, std::string_view payload)
{
    std::string packet = encodeNumber(static_cast<std::uint32_t>(payload.size() + 1));
    packet.reserve(numberBytes + 1 + payload.size());
    packet += static_cast<char>(type);
    packet += payload;
    return packet;
}

void MessageReader::feed(std::string_view bytes)
{
    m_buffer.erase(0, m_start);
    m_start = 0;
    m_buffer += bytes;
}

std::optional<std::string_view> MessageReader::next()
{
    const std::string_view rest = std::string_view{m_buffer}.substr(m_start);
    if (rest.size() < numberBytes)
        return std::nullopt;
    std::string_view header = rest;
    const std::size_t size = takeNumber(header) + (m_length == Length::Exclusive ? numberBytes : 0);
    if (size <= numberBytes || size > m_maxBytes)
        throw Error{ErrorCode::Protocol, "a message claims " + std::to_string(size) + " bytes"};
    if (rest.size() < size)
        return std::nullopt;
    m_start += size;
    return rest.substr(0, size);
}

std::optional<Packet> MessageReader::nextPacket()
{
    const auto message = next();
    if (!message)
        return std::nullopt;
    return Packet{static_cast<std::uint8_t>((*message)[numberBytes]),
                  message->substr(numberBytes + 1)};
}

} // namespace cordon
