#pragma once

#include <string>
#include <string_view>

namespace cordon {

/// Stands between a guest's output and the user's terminal. Text, colours and cursor movement
/// pass. The string sequences through which a program could reach beyond the screen (the clipboard,
/// file transfer, a multiplexer's pass-through) are dropped, however the output is cut up.
class TerminalFilter {
public:
    [[nodiscard]] std::string filter(std::string_view bytes);

private:
    enum class State { Text, Escape, Lead, Control, Command, Dropped };

    void take(char byte, std::string& passed);
    void takeInText(char byte, std::string& passed);
    void takeAfterEscape(char byte, std::string& passed);
    void takeInControl(char byte, std::string& passed);
    void takeInString(char byte, std::string& passed);

    State m_state = State::Text;
    std::string m_held;
    bool m_stringEnding = false;
};

} // namespace cordon
