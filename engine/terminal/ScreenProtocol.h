#pragma once

// Between the window and cordon-screen, which turns a guest's output into cells. Both ways it is
// packets (engine/wire/Packet.h) on the helper's standard input and output.

#include <cstddef>
#include <cstdint>

namespace cordon::screen {

constexpr int maxRows = 500;
constexpr int maxColumns = 1000;
constexpr std::size_t maxPacketBytes = 256 << 10;
constexpr std::size_t maxHistoryLines = 5000;

/// What is named in brackets is numbers.
enum class Request : std::uint8_t {
    Output = 1, ///< The guest's bytes.
    Resize,     ///< (rows, columns)
    Press,      ///< (Key, Modifiers)
    Type,       ///< (code point, Modifiers)
    Paste,      ///< UTF-8.
    Point,      ///< (row, column, button or 0, pressed, Modifiers)
    Focus,      ///< (has it)
};

enum class Report : std::uint8_t {
    Input = 1, ///< Bytes for the guest.
    Scrolled,  ///< The Cells of a line that left the top.
    Line,      ///< (row), then its Cells. Blanks at the end are left out.
    Frame,     ///< (cursor's row, its column, Modes, bytes of Output taken since the last Frame)
};

/// As libvterm numbers them.
enum Key : std::uint16_t {
    Enter = 1,
    Tab,
    Backspace,
    Escape,
    Up,
    Down,
    Left,
    Right,
    Insert,
    Delete,
    Home,
    End,
    PageUp,
    PageDown,
    Function0 = 256
};
enum Modifiers : std::uint8_t { Shift = 1, Alt = 2, Control = 4 };
enum Modes : std::uint8_t { CursorShown = 1, AlternateScreen = 2, WantsMouse = 4 };
enum Looks : std::uint8_t {
    Bold = 1,
    Italic = 2,
    Underlined = 4,
    Struck = 8,
    Reversed = 16,
    Wide = 32
};

/// A colour is 0xRRGGBB, or one of these.
constexpr std::uint32_t defaultColour = 1U << 24;
/// With a number from 0 to 15 added, for the theme to choose.
constexpr std::uint32_t namedColour = 2U << 24;

struct Cell {
    /// 0 for a blank, and for the second half of a wide letter.
    char32_t letter = 0;
    char32_t mark = 0;
    std::uint32_t ink = defaultColour;
    std::uint32_t ground = defaultColour;
    std::uint32_t looks = 0;

    bool operator==(const Cell&) const = default;
};

} // namespace cordon::screen
