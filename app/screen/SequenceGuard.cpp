#include "app/screen/SequenceGuard.h"

#include "engine/terminal/ScreenProtocol.h"

#include <algorithm>
#include <charconv>

namespace cordon::screen {
namespace {

constexpr char escape = '\x1b';
constexpr std::size_t maxSequenceBytes = 128;
constexpr int maxParameters = 16;
constexpr int maxDigits = 5;

bool isModest(const std::string& parameters)
{
    int count = 1;
    int digits = 0;
    for (const char each : parameters) {
        count += each == ';' || each == ':' ? 1 : 0;
        digits = each >= '0' && each <= '9' ? digits + 1 : 0;
        if (count > maxParameters || digits > maxDigits)
            return false;
    }
    return parameters.size() < maxSequenceBytes;
}

} // namespace

std::string SequenceGuard::filter(std::string_view bytes)
{
    std::string passed;
    for (const char byte : bytes) {
        const auto code = static_cast<unsigned char>(byte);
        if (byte == escape) {
            m_state = State::Escape;
        } else if (code == 0x18 || code == 0x1a) {
            m_state = State::Text;
            passed += byte;
        } else if (code < 0x20 || code == 0x7f) {
            passed += byte;
        } else if (m_state == State::Escape) {
            m_parameters.clear();
            m_state = byte == '[' ? State::Control : State::Text;
            if (byte != '[')
                passed += {escape, byte};
        } else if (m_state == State::Text) {
            const bool continues = (code & 0xc0) == 0x80 && m_letter.size() < 4;
            m_letter = continues ? m_letter + byte : std::string{byte};
            passed += byte;
        } else if (code >= 0x40) {
            finishControl(byte, passed);
        } else if (m_parameters.size() < maxSequenceBytes) {
            m_parameters += byte;
        }
    }
    return passed;
}

void SequenceGuard::finishControl(char last, std::string& passed)
{
    m_state = State::Text;
    if (!isModest(m_parameters))
        return;
    if (last != 'b') {
        passed += escape + ('[' + m_parameters) + last;
        return;
    }
    int times = 1;
    std::from_chars(m_parameters.data(), m_parameters.data() + m_parameters.size(), times);
    for (times = std::min(times, maxColumns); times > 0; --times)
        passed += m_letter;
}

} // namespace cordon::screen
