#include "app/screen/Emulator.h"

#include <algorithm>
#include <array>
#include <utility>

namespace cordon::screen {
namespace {

static_assert(int{Enter} == VTERM_KEY_ENTER && int{PageDown} == VTERM_KEY_PAGEDOWN
              && int{Function0} == VTERM_KEY_FUNCTION_0);
static_assert(int{Shift} == VTERM_MOD_SHIFT && int{Alt} == VTERM_MOD_ALT
              && int{Control} == VTERM_MOD_CTRL);

constexpr std::size_t inputPacketBytes = 16 << 10;

std::string bytesOf(const std::vector<Cell>& line)
{
    return {reinterpret_cast<const char*>(line.data()), line.size() * sizeof(Cell)};
}

std::string numberBytes(int number)
{
    return encodeNumber(static_cast<std::uint32_t>(number));
}

} // namespace

Emulator::Emulator()
    : m_terminal{vterm_new(24, 80), vterm_free},
      m_screen{(vterm_set_utf8(m_terminal.get(), 1), vterm_obtain_screen(m_terminal.get()))},
      m_state{vterm_obtain_state(m_terminal.get())}
{
    static const VTermScreenCallbacks callbacks{
        .settermprop =
            [](VTermProp property, VTermValue* value, void* self) {
                Emulator& emulator = *static_cast<Emulator*>(self);
                if (property == VTERM_PROP_CURSORVISIBLE)
                    emulator.setMode(CursorShown, value->boolean != 0);
                else if (property == VTERM_PROP_ALTSCREEN)
                    emulator.setMode(AlternateScreen, value->boolean != 0);
                else if (property == VTERM_PROP_MOUSE)
                    emulator.setMode(WantsMouse, value->number != VTERM_PROP_MOUSE_NONE);
                return 1;
            },
        .sb_pushline =
            [](int count, const VTermScreenCell* cells, void* self) {
                static_cast<Emulator*>(self)->keepScrolled(cells, count);
                return 1;
            }};
    vterm_output_set_callback(
        m_terminal.get(),
        [](const char* bytes, std::size_t size, void* self) {
            static_cast<Emulator*>(self)->m_input.append(bytes, size);
        },
        this);
    vterm_screen_set_callbacks(m_screen, &callbacks, this);
    vterm_screen_enable_altscreen(m_screen, 1);
    vterm_screen_reset(m_screen, 1);
}

void Emulator::take(const Packet& request)
{
    std::string_view payload = request.payload;
    const auto next = [&payload] { return static_cast<int>(takeNumber(payload)); };
    const auto modifiers = [&next] {
        return static_cast<VTermModifier>(next() & VTERM_ALL_MODS_MASK);
    };
    switch (static_cast<Request>(request.type)) {
    case Request::Output: {
        const std::string bytes = m_guard.filter(payload);
        vterm_input_write(m_terminal.get(), bytes.data(), bytes.size());
        m_taken += static_cast<std::uint32_t>(payload.size());
        return;
    }
    case Request::Resize: {
        const int rows = next();
        return resize(std::clamp(rows, 2, maxRows), std::clamp(next(), 2, maxColumns));
    }
    case Request::Press: {
        const auto key = static_cast<VTermKey>(next());
        return vterm_keyboard_key(m_terminal.get(), key, modifiers());
    }
    case Request::Type: {
        const std::uint32_t letter = takeNumber(payload);
        return vterm_keyboard_unichar(m_terminal.get(), letter, modifiers());
    }
    case Request::Paste:
        return paste(payload);
    case Request::Point: {
        const std::array place{next(), next(), next(), next()};
        const VTermModifier held = modifiers();
        vterm_mouse_move(m_terminal.get(), place[0], place[1], held);
        if (place[2] != 0)
            vterm_mouse_button(m_terminal.get(), place[2], place[3] != 0, held);
        return;
    }
    case Request::Focus:
        return next() != 0 ? vterm_state_focus_in(m_state) : vterm_state_focus_out(m_state);
    }
}

void Emulator::resize(int rows, int columns)
{
    vterm_set_size(m_terminal.get(), rows, columns);
    m_shown.clear();
}

void Emulator::paste(std::string_view text)
{
    vterm_keyboard_start_paste(m_terminal.get());
    // With an escape, pasted text could end its brackets early and so be run.
    for (const char each : text) {
        if (each == '\n')
            m_input += '\r';
        else if (each == '\t' || (static_cast<unsigned char>(each) >= ' ' && each != '\x7f'))
            m_input += each;
    }
    vterm_keyboard_end_paste(m_terminal.get());
}

void Emulator::setMode(Modes mode, bool on)
{
    m_modes = on ? m_modes | mode : m_modes & ~std::uint32_t{mode};
}

void Emulator::keepScrolled(const VTermScreenCell* cells, int count)
{
    m_scrolled.push_back(lineOf(cells, count));
    if (m_scrolled.size() > maxHistoryLines)
        m_scrolled.pop_front();
}

std::uint32_t Emulator::colourOf(VTermColor colour) const
{
    if ((colour.type & VTERM_COLOR_DEFAULT_MASK) != 0)
        return defaultColour;
    if (VTERM_COLOR_IS_INDEXED(&colour) && colour.indexed.idx < 16)
        return namedColour + colour.indexed.idx;
    vterm_state_convert_color_to_rgb(m_state, &colour);
    return std::uint32_t{colour.rgb.red} << 16 | std::uint32_t{colour.rgb.green} << 8
           | colour.rgb.blue;
}

Emulator::Line Emulator::lineOf(const VTermScreenCell* cells, int count) const
{
    Line line;
    for (const VTermScreenCell* cell = cells; cell < cells + count; ++cell) {
        const auto look = [](bool has, Looks which) { return has ? std::uint32_t{which} : 0U; };
        const VTermScreenCellAttrs& has = cell->attrs;
        const char32_t letter = cell->chars[0] > 0x10ffff ? 0 : cell->chars[0];
        line.push_back({letter, letter != 0 ? cell->chars[1] : 0, colourOf(cell->fg),
                        colourOf(cell->bg),
                        look(has.bold, Bold) | look(has.italic, Italic)
                            | look(has.underline != 0, Underlined) | look(has.strike, Struck)
                            | look(has.reverse, Reversed) | look(cell->width > 1, Wide)});
    }
    while (!line.empty() && line.back() == Cell{})
        line.pop_back();
    return line;
}

std::string Emulator::report()
{
    std::string packets;
    for (std::size_t at = 0; at < m_input.size(); at += inputPacketBytes)
        packets +=
            encodePacket(Report::Input, std::string_view{m_input}.substr(at, inputPacketBytes));
    m_input.clear();
    for (const Line& line : std::exchange(m_scrolled, {}))
        packets += encodePacket(Report::Scrolled, bytesOf(line));

    int rows = 0;
    int columns = 0;
    vterm_get_size(m_terminal.get(), &rows, &columns);
    const bool afresh = m_shown.empty();
    m_shown.resize(static_cast<std::size_t>(rows));
    std::vector<VTermScreenCell> cells(static_cast<std::size_t>(columns));
    VTermPos place{};
    for (Line& shown : m_shown) {
        place.col = 0;
        for (VTermScreenCell& cell : cells) {
            vterm_screen_get_cell(m_screen, place, &cell);
            ++place.col;
        }
        if (Line line = lineOf(cells.data(), columns); afresh || line != shown) {
            shown = std::move(line);
            packets += encodePacket(Report::Line, numberBytes(place.row) + bytesOf(shown));
        }
        ++place.row;
    }
    vterm_state_get_cursorpos(m_state, &place);
    return packets
           + encodePacket(Report::Frame, numberBytes(place.row) + numberBytes(place.col)
                                             + encodeNumber(m_modes)
                                             + encodeNumber(std::exchange(m_taken, 0)));
}

} // namespace cordon::screen
