#pragma once

#include "engine/http/FrameReader.h"
#include "engine/placeholders/Masker.h"

#include <cstdint>

namespace cordon {

/// Masks the messages in a server's WebSocket frames (RFC 6455), and frames them anew.
class FrameMasker {
public:
    /// A longer frame goes on in fragments.
    static constexpr std::size_t maxFrameBytes = 256 << 10;

    explicit FrameMasker(Masker masker) : m_masker{std::move(masker)} {}

    /// The frames that are ready. Throws Protocol for one that cannot be read, as if compressed.
    [[nodiscard]] std::string take(std::string_view bytes);

private:
    void emit(std::string& output, bool endsFrame);

    Masker m_masker;
    FrameReader m_reader;
    std::uint8_t m_opcode = 0;
    bool m_final = false;
    std::string m_payload;
};

} // namespace cordon
