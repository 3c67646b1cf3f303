#include "engine/secrets/SecretCommand.h"

#include "engine/base/Error.h"
#include "engine/base/Process.h"
#include "engine/base/Text.h"

#include <fcntl.h>
#include <poll.h>

#include <array>
#include <csignal>

namespace cordon {
namespace {

constexpr int pollMs = 10;
constexpr std::size_t maxOutputBytes = 2 * SecretValue::maxBytes;

/// Takes what the pipe holds now, and closes it at its end.
void drain(Fd& pipe, std::string& output)
{
    std::array<char, 4096> buffer{};
    while (pipe) {
        const ssize_t count = read(pipe.get(), buffer.data(), buffer.size());
        if (count < 0)
            return;
        if (count == 0)
            pipe = {};
        output.append(buffer.data(), static_cast<std::size_t>(count));
        if (output.size() > maxOutputBytes)
            throw Error{ErrorCode::InvalidInput, "it printed more than 16 KiB"};
    }
}

/// Ends with the process and not with the pipe, which an agent that it left behind may keep open.
std::string collect(const Process& process, Fd pipe, Duration deadline,
                    const std::atomic<bool>& stopping)
{
    const auto end = std::chrono::steady_clock::now() + deadline;
    checked(fcntl(pipe.get(), F_SETFL, O_NONBLOCK), "read its output");
    std::string output;
    while (!process.endsWithin(Duration{pipe ? 0 : pollMs})) {
        if (stopping || std::chrono::steady_clock::now() > end)
            throw Error{ErrorCode::Timeout, "it did not finish in time"};
        pollfd readable{pipe.get(), POLLIN, 0};
        if (pipe && poll(&readable, 1, pollMs) > 0)
            drain(pipe, output);
    }
    drain(pipe, output);
    return output;
}

} // namespace

SecretValue runSecretCommand(const std::string& name, const std::vector<std::string>& command,
                             Duration deadline, const std::atomic<bool>& stopping)
try {
    auto [reading, writing] = makePipe();
    // Its complaints are dropped: they may quote the value, and this message reaches the log.
    const Process process{{.arguments = command,
                           .descriptors = {{STDOUT_FILENO, writing.get()}},
                           .folder = "/",
                           .detached = true}};
    writing = {};
    std::string output;
    try {
        output = collect(process, std::move(reading), deadline, stopping);
    } catch (...) {
        kill(-process.id().pid, SIGKILL);
        process.kill();
        throw;
    }
    if (const int status = process.wait(); status != 0)
        throw Error{ErrorCode::Unavailable, "it ended with status " + std::to_string(status)};
    return SecretValue::fromText(output);
} catch (const Error& error) {
    throw Error{ErrorCode::Unavailable,
                "the command of the secret " + name + ", " + printable(command.at(0))
                    + ", gave no value: " + error.what() + "; run it in a terminal to see why"};
}

} // namespace cordon
