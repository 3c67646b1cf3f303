#include "app/cli/HiddenInput.h"

#include "engine/base/Error.h"
#include "engine/base/Files.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <termios.h>

#include <array>
#include <csignal>
#include <iostream>

namespace cordon::cli {
namespace {

/// A terminal drops the rest of a longer line without a word.
constexpr std::size_t maxLineBytes = 4096;

/// Holds back the signals that would end or stop the program until the terminal echoes again.
class Silence {
public:
    Silence()
    {
        sigemptyset(&m_signals);
        for (const int number : {SIGINT, SIGTERM, SIGQUIT, SIGHUP, SIGTSTP})
            sigaddset(&m_signals, number);
        checked(tcgetattr(STDIN_FILENO, &m_before), "read the terminal's settings");
        sigprocmask(SIG_BLOCK, &m_signals, nullptr);
        termios silent = m_before;
        silent.c_lflag = (silent.c_lflag | ICANON) & ~tcflag_t{ECHO};
        checked(tcsetattr(STDIN_FILENO, TCSANOW, &silent), "turn the terminal's echo off");
    }
    Silence(const Silence&) = delete;
    Silence& operator=(const Silence&) = delete;
    ~Silence()
    {
        // Flushing keeps the further lines of a pasted value from the shell.
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &m_before);
        std::cerr << '\n';
        sigprocmask(SIG_UNBLOCK, &m_signals, nullptr);
    }

    /// False if a signal came first, or nothing in time.
    [[nodiscard]] bool awaitLine(int timeoutMs) const
    {
        const Fd signals{signalfd(-1, &m_signals, SFD_CLOEXEC)};
        std::array<pollfd, 2> either{{{STDIN_FILENO, POLLIN, 0}, {signals.get(), POLLIN, 0}}};
        return TEMP_FAILURE_RETRY(poll(either.data(), either.size(), timeoutMs)) > 0
               && either[1].revents == 0;
    }

private:
    termios m_before{};
    sigset_t m_signals{};
};

} // namespace

std::string readHiddenInput(const std::string& prompt, std::size_t maxBytes)
{
    if (isatty(STDIN_FILENO) == 0)
        return readAll(STDIN_FILENO, "standard input", maxBytes);
    const Silence silence;
    std::cerr << prompt << " (not shown): " << std::flush;
    if (!silence.awaitLine(-1))
        throw Error{ErrorCode::InvalidInput, "interrupted"};
    std::string line(maxLineBytes, '\0');
    line.resize(static_cast<std::size_t>(
        checked(read(STDIN_FILENO, line.data(), line.size()), "read the terminal")));
    if (line.size() == maxLineBytes || silence.awaitLine(20))
        throw Error{ErrorCode::InvalidInput,
                    "a terminal takes one line of less than 4 KiB; pipe the value in"};
    return line;
}

} // namespace cordon::cli
