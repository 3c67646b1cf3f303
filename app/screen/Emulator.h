#pragma once

#include "app/screen/SequenceGuard.h"
#include "engine/terminal/ScreenProtocol.h"
#include "engine/wire/Packet.h"

#include <vterm.h>

#include <deque>
#include <memory>
#include <vector>

namespace cordon::screen {

/// A terminal with no display: requests in, reports out. It makes no system call but for memory.
class Emulator {
public:
    Emulator();
    Emulator(const Emulator&) = delete;
    Emulator& operator=(const Emulator&) = delete;
    ~Emulator() = default;

    /// Throws Protocol for a malformed one.
    void take(const Packet& request);
    /// The packets that tell what has changed since the last call.
    [[nodiscard]] std::string report();

private:
    using Line = std::vector<Cell>;

    void resize(int rows, int columns);
    void paste(std::string_view text);
    void setMode(Modes mode, bool on);
    void keepScrolled(const VTermScreenCell* cells, int count);
    [[nodiscard]] std::uint32_t colourOf(VTermColor colour) const;
    [[nodiscard]] Line lineOf(const VTermScreenCell* cells, int count) const;

    std::unique_ptr<VTerm, decltype(&vterm_free)> m_terminal;
    VTermScreen* m_screen;
    VTermState* m_state;
    SequenceGuard m_guard;
    /// As last reported.
    std::vector<Line> m_shown;
    std::deque<Line> m_scrolled;
    std::string m_input;
    std::uint32_t m_modes = CursorShown;
    std::uint32_t m_taken = 0;
};

} // namespace cordon::screen
