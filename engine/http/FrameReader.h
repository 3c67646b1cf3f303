#pragma once

// WebSocket frames (RFC 6455).

#include "engine/http/Message.h"

#include <array>
#include <span>

namespace cordon {

/// Some of one frame, as it is on the wire.
struct FramePiece {
    /// Empty but in the frame's first piece.
    std::string head;
    std::string_view payload;
    /// Turned so that it starts at this payload. Zeros if the frame is not masked.
    std::array<char, 4> key{};
    std::uint8_t opcode = 0;
    bool isFinal = false;
    bool endsFrame = false;
    /// A reserved bit is set, as by compression.
    bool isExtended = false;

    [[nodiscard]] bool isControl() const { return opcode >= 8; }
    [[nodiscard]] bool beginsMessage() const
    {
        return !head.empty() && opcode != 0 && !isControl();
    }
    [[nodiscard]] bool endsMessage() const { return endsFrame && isFinal && !isControl(); }
    /// Masks or unmasks a copy of the payload, or its first bytes, and turns the key past them.
    void applyKey(std::span<char> bytes);
};

/// Finds the frames in one direction of a socket, and keeps none of their payload.
class FrameReader {
public:
    /// Takes a piece off the front of `bytes`. Empty once they are used up.
    [[nodiscard]] std::optional<FramePiece> next(std::string_view& bytes);

private:
    bool readHead(std::string_view& bytes);

    std::string m_head;
    FramePiece m_frame;
    std::uint64_t m_left = 0;
};

/// Withdraws a handshake's offer of compression, so that the socket's frames can be read.
void offerNoExtensions(Request& request);

} // namespace cordon
