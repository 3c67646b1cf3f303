#include "engine/placeholders/FrameMasker.h"

#include "engine/http/Message.h"

namespace cordon {
namespace {

constexpr std::uint8_t finalBit = 0x80;
constexpr std::uint8_t reservedBits = 0x70;
constexpr std::uint8_t controlBit = 0x08;
constexpr std::uint8_t maxShortLength = 125;
constexpr std::uint8_t twoByteLength = 126;
constexpr std::uint8_t eightByteLength = 127;

std::size_t lengthBytesAfter(std::uint8_t code)
{
    return code == eightByteLength ? 8 : code == twoByteLength ? 2 : 0;
}

void appendFrame(std::string& output, std::uint8_t opcode, bool isFinal, std::string_view payload)
{
    const std::uint64_t size = payload.size();
    const std::uint8_t code = size <= maxShortLength ? static_cast<std::uint8_t>(size)
                              : size <= UINT16_MAX   ? twoByteLength
                                                     : eightByteLength;
    output += static_cast<char>(opcode | (isFinal ? finalBit : 0));
    output += static_cast<char>(code);
    for (std::size_t left = lengthBytesAfter(code); left-- > 0;)
        output += static_cast<char>(size >> (8 * left));
    output += payload;
}

} // namespace

std::string FrameMasker::take(std::string_view bytes)
{
    std::string output;
    while (!bytes.empty() && (m_left || readHead(bytes))) {
        const std::string_view part =
            bytes.substr(0, std::min<std::uint64_t>(*m_left, maxFrameBytes - m_payload.size()));
        m_payload += part;
        bytes.remove_prefix(part.size());
        *m_left -= part.size();
        if (m_left == 0U || m_payload.size() == maxFrameBytes)
            emit(output);
    }
    return output;
}

bool FrameMasker::readHead(std::string_view& bytes)
{
    const auto byteAt = [this](std::size_t at) { return static_cast<std::uint8_t>(m_head[at]); };
    while (m_head.size() < 2 || m_head.size() < 2 + lengthBytesAfter(byteAt(1))) {
        if (bytes.empty())
            return false;
        m_head += bytes.front();
        bytes.remove_prefix(1);
    }
    requireHttp((byteAt(0) & reservedBits) == 0 && byteAt(1) <= eightByteLength,
                "a WebSocket frame is compressed or masked, so a secret in it could not be hidden");
    m_final = (byteAt(0) & finalBit) != 0;
    m_opcode = byteAt(0) & 0x0f;
    std::uint64_t length = m_head.size() == 2 ? byteAt(1) : 0;
    for (std::size_t at = 2; at < m_head.size(); ++at)
        length = length << 8 | byteAt(at);
    requireHttp((m_opcode & controlBit) == 0 || length <= maxShortLength,
                "a WebSocket control frame is too long");
    m_left = length;
    m_head.clear();
    return true;
}

void FrameMasker::emit(std::string& output)
{
    const bool isWhole = m_left == 0U;
    if ((m_opcode & controlBit) != 0) {
        // It may come in the middle of a message.
        appendFrame(output, m_opcode, m_final,
                    m_masker.masked(m_payload).substr(0, maxShortLength));
    } else {
        appendFrame(output, m_opcode, m_final && isWhole,
                    m_masker.take(m_payload, m_final && isWhole));
    }
    m_opcode = 0;
    m_payload.clear();
    if (isWhole)
        m_left.reset();
}

} // namespace cordon
