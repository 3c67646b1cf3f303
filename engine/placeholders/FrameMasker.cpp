#include "engine/placeholders/FrameMasker.h"

namespace cordon {
namespace {

constexpr std::uint8_t finalBit = 0x80;
constexpr std::uint8_t maskedBit = 0x80;
constexpr std::uint8_t controlBit = 0x08;
constexpr std::uint8_t maxShortLength = 125;
constexpr std::uint8_t twoByteLength = 126;
constexpr std::uint8_t eightByteLength = 127;

void appendFrame(std::string& output, std::uint8_t opcode, bool isFinal, std::string_view payload)
{
    const std::uint64_t size = payload.size();
    const std::uint8_t code = size <= maxShortLength ? static_cast<std::uint8_t>(size)
                              : size <= UINT16_MAX   ? twoByteLength
                                                     : eightByteLength;
    output += static_cast<char>(opcode | (isFinal ? finalBit : 0));
    output += static_cast<char>(code);
    for (std::size_t left = code == eightByteLength ? 8
                            : code == twoByteLength ? 2
                                                    : 0;
         left-- > 0;)
        output += static_cast<char>(size >> (8 * left));
    output += payload;
}

} // namespace

std::string FrameMasker::take(std::string_view bytes)
{
    std::string output;
    while (const auto piece = m_reader.next(bytes)) {
        if (!piece->head.empty()) {
            requireHttp(
                !piece->isExtended && (piece->head[1] & maskedBit) == 0,
                "a WebSocket frame is compressed or masked, so a secret in it could not be hidden");
            m_opcode = piece->opcode;
            m_final = piece->isFinal;
        }
        std::string_view rest = piece->payload;
        while (m_payload.size() + rest.size() >= maxFrameBytes + (piece->endsFrame ? 1 : 0)) {
            const std::size_t room = maxFrameBytes - m_payload.size();
            m_payload += rest.substr(0, room);
            rest.remove_prefix(room);
            emit(output, false);
        }
        m_payload += rest;
        if (piece->endsFrame)
            emit(output, true);
    }
    return output;
}

void FrameMasker::emit(std::string& output, bool endsFrame)
{
    if ((m_opcode & controlBit) != 0) {
        // It may come in the middle of a message.
        appendFrame(output, m_opcode, m_final,
                    m_masker.masked(m_payload).substr(0, maxShortLength));
    } else {
        appendFrame(output, m_opcode, m_final && endsFrame,
                    m_masker.take(m_payload, m_final && endsFrame));
    }
    m_opcode = 0;
    m_payload.clear();
}

} // namespace cordon
