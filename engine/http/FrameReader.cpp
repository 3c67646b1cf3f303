#include "engine/http/FrameReader.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace cordon {
namespace {

void turn(std::array<char, 4>& key, std::size_t bytes)
{
    std::rotate(key.begin(), key.begin() + bytes % key.size(), key.end());
}

} // namespace

void FramePiece::applyKey(std::span<char> bytes)
{
    std::uint32_t mask = 0;
    std::memcpy(&mask, key.data(), sizeof mask);
    std::size_t at = 0;
    for (std::uint32_t word = 0; at + sizeof word <= bytes.size(); at += sizeof word) {
        std::memcpy(&word, &bytes[at], sizeof word);
        word ^= mask;
        std::memcpy(&bytes[at], &word, sizeof word);
    }
    for (; at < bytes.size(); ++at)
        bytes[at] = static_cast<char>(bytes[at] ^ key[at % key.size()]);
    turn(key, bytes.size());
}

std::optional<FramePiece> FrameReader::next(std::string_view& bytes)
{
    if (bytes.empty() || (m_left == 0 && !readHead(bytes)))
        return std::nullopt;
    FramePiece piece = m_frame;
    piece.head = std::exchange(m_head, {});
    piece.payload = bytes.substr(0, m_left);
    bytes.remove_prefix(piece.payload.size());
    m_left -= piece.payload.size();
    piece.endsFrame = m_left == 0;
    turn(m_frame.key, piece.payload.size());
    return piece;
}

bool FrameReader::readHead(std::string_view& bytes)
{
    const auto fill = [&](std::size_t size) {
        const std::string_view more = bytes.substr(0, size - std::min(size, m_head.size()));
        m_head += more;
        bytes.remove_prefix(more.size());
        return m_head.size() >= size;
    };
    const auto byteAt = [this](std::size_t at) { return static_cast<std::uint8_t>(m_head[at]); };
    if (!fill(2))
        return false;
    const unsigned code = byteAt(1) & 0x7fU;
    const std::size_t keyAt = code == 127 ? 10 : code == 126 ? 4 : 2;
    const std::size_t keyBytes = (byteAt(1) & 0x80) != 0 ? m_frame.key.size() : 0;
    if (!fill(keyAt + keyBytes))
        return false;
    m_frame = {.opcode = static_cast<std::uint8_t>(byteAt(0) & 0x0f),
               .isFinal = (byteAt(0) & 0x80) != 0,
               .isExtended = (byteAt(0) & 0x70) != 0};
    m_head.copy(m_frame.key.data(), keyBytes, keyAt);
    m_left = keyAt == 2 ? code : 0;
    for (std::size_t at = 2; at < keyAt; ++at)
        m_left = m_left << 8 | byteAt(at);
    requireHttp(!m_frame.isControl() || keyAt == 2, "a WebSocket control frame is too long");
    return true;
}

void offerNoExtensions(Request& request)
{
    std::erase_if(request.headers,
                  [](const Header& header) { return header.is("sec-websocket-extensions"); });
}

} // namespace cordon
