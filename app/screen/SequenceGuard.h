#pragma once

#include <string>
#include <string_view>

namespace cordon::screen {

/// Keeps from libvterm 0.1 what it is known to mishandle, however the output is cut up: it
/// overruns a buffer at a control sequence with over 16 parameters, reads a negative number from a
/// long one, and loops for ever when asked to repeat a letter that has no width.
class SequenceGuard {
public:
    [[nodiscard]] std::string filter(std::string_view bytes);

private:
    enum class State { Text, Escape, Control };

    void finishControl(char last, std::string& passed);

    State m_state = State::Text;
    std::string m_parameters;
    /// The latest letter. A repetition is passed on as so many copies of it.
    std::string m_letter;
};

} // namespace cordon::screen
