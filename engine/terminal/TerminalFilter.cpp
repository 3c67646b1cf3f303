#include "engine/terminal/TerminalFilter.h"

#include <algorithm>
#include <array>
#include <utility>

namespace cordon {
namespace {

constexpr char escape = '\x1b';
constexpr char bell = '\a';
/// Starts the UTF-8 of U+0080 to U+00BF, whose first half some terminals obey as controls.
constexpr char controlLead = '\xc2';
constexpr std::size_t maxHeldBytes = 4096;

bool isHarmlessCommand(std::string_view command)
{
    // The title, links, colour queries, progress and prompt marks.
    constexpr std::array harmless{"0;", "1;", "2;", "8;", "10;?", "11;?", "9;4;", "133;"};
    const auto isControl = [](char byte) {
        return (byte >= 0 && byte < ' ') || byte == controlLead;
    };
    return std::ranges::any_of(harmless,
                               [&](const char* start) { return command.starts_with(start); })
           && std::ranges::none_of(command, isControl);
}

bool isHarmlessControl(std::string_view parameters, char last)
{
    // Printing, changing the window, and having the terminal type its title back, which the guest
    // chose.
    const std::string_view first = parameters.substr(0, parameters.find(';'));
    const bool commandsWindow = last == 't' && first != "22" && first != "23" && parameters != "14"
                                && parameters != "16" && parameters != "18";
    return last != 'i' && !commandsWindow;
}

} // namespace

std::string TerminalFilter::filter(std::string_view bytes)
{
    std::string passed;
    passed.reserve(bytes.size());
    for (const char byte : bytes)
        take(byte, passed);
    return passed;
}

void TerminalFilter::take(char byte, std::string& passed)
{
    if (m_state == State::Text) {
        takeInText(byte, passed);
    } else if (m_state == State::Escape) {
        takeAfterEscape(byte, passed);
    } else if (m_state == State::Control) {
        takeInControl(byte, passed);
    } else if (m_state != State::Lead) {
        takeInString(byte, passed);
    } else {
        m_state = State::Text;
        const auto value = static_cast<unsigned char>(byte);
        if (value >= 0xa0 && value <= 0xbf)
            passed += {controlLead, byte};
        else if (value < 0x80 || value > 0xbf)
            takeInText(byte, passed);
    }
}

void TerminalFilter::takeInText(char byte, std::string& passed)
{
    if (byte == escape)
        m_state = State::Escape;
    else if (byte == controlLead)
        m_state = State::Lead;
    else
        passed += byte;
}

void TerminalFilter::takeAfterEscape(char byte, std::string& passed)
{
    m_held.clear();
    m_stringEnding = false;
    m_state = State::Text;
    if (byte == '[')
        m_state = State::Control;
    else if (byte == ']')
        m_state = State::Command;
    else if (std::string_view{"PX^_k"}.find(byte) != std::string_view::npos)
        m_state = State::Dropped;
    else if (byte >= ' ' && byte <= '~' && byte != '%') // With % the terminal would leave UTF-8.
        passed += {escape, byte};
    else if (byte != '%')
        takeInText(byte, passed);
}

void TerminalFilter::takeInControl(char byte, std::string& passed)
{
    if (byte >= ' ' && byte < '@' && m_held.size() < maxHeldBytes) {
        m_held += byte;
        return;
    }
    m_state = State::Text;
    if ((byte == 'h' || byte == 'l') && m_held == "?1049")
        m_alternateScreen = byte == 'h';
    if ((byte == 'h' || byte == 'l') && m_held == "?25")
        m_cursorHidden = byte == 'l';
    if ((byte == 'h' || byte == 'l') && m_held == "?2004")
        m_bracketsPastes = byte == 'h';
    if (byte < '@' || byte > '~')
        takeInText(byte, passed);
    else if (isHarmlessControl(m_held, byte))
        passed += std::string{escape, '['} + m_held + byte;
}

void TerminalFilter::takeInString(char byte, std::string& passed)
{
    const bool afterEscape = std::exchange(m_stringEnding, byte == escape);
    if (afterEscape && byte != '\\') {
        takeAfterEscape(byte, passed);
    } else if (afterEscape || byte == bell || m_held.size() >= maxHeldBytes * 256) {
        if (m_state == State::Command && m_held.size() <= maxHeldBytes && isHarmlessCommand(m_held))
            passed += std::string{escape, ']'} + m_held + (afterEscape ? "\x1b\\" : "\a");
        m_state = State::Text;
    } else if (byte != escape) {
        m_held += byte;
    }
}

} // namespace cordon
