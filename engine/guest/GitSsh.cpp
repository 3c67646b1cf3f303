#include "engine/guest/GitSsh.h"

#include "engine/base/Error.h"
#include "engine/base/Paths.h"
#include "engine/base/Process.h"
#include "engine/base/Sockets.h"
#include "engine/wire/Packet.h"
#include "engine/wire/Protocol.h"

#include <sys/socket.h>

#include <array>
#include <csignal>
#include <iostream>
#include <thread>

namespace cordon::guest {
namespace {

/// As ssh ends when it fails itself.
constexpr int failureStatus = 255;

using Buffer = std::array<char, 64 << 10>;

/// Empty at the end.
std::string_view readSome(int descriptor, Buffer& buffer)
{
    const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, buffer.data(), buffer.size()));
    return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

void sendInput(int host)
{
    Buffer buffer;
    bool taken = true;
    // Git must get to write all it has, or it would not read why the host took no more.
    for (std::string_view bytes; !(bytes = readSome(STDIN_FILENO, buffer)).empty();) {
        try {
            if (taken)
                writeAll(host, bytes);
        } catch (const Error&) {
            taken = false;
        }
    }
    shutdown(host, SHUT_WR);
}

[[noreturn]] void becomePlainSsh(std::vector<std::string>& arguments)
{
    std::signal(SIGPIPE, SIG_DFL);
    arguments.insert(arguments.begin(), "ssh");
    execvp("ssh", execVector(arguments).data());
    throwSystemError("run ssh");
}

int follow(const Fd& host, std::vector<std::string>& arguments)
{
    Buffer buffer;
    MessageReader packets{maxSetupPacketBytes};
    for (std::string_view bytes; !(bytes = readSome(host.get(), buffer)).empty();) {
        packets.feed(bytes);
        while (auto packet = packets.nextPacket()) {
            const auto type = static_cast<GitSsh>(packet->type);
            if (type == GitSsh::Declined)
                becomePlainSsh(arguments);
            else if (type == GitSsh::Accepted)
                std::thread{sendInput, checked(dup(host.get()), "copy a descriptor")}.detach();
            else if (type == GitSsh::Exit)
                return static_cast<int>(takeNumber(packet->payload));
            else
                writeAll(type == GitSsh::Output ? STDOUT_FILENO : STDERR_FILENO, packet->payload);
        }
    }
    throw Error{ErrorCode::Unavailable, "the host ended the connection"};
}

} // namespace

int runGitSsh(std::vector<std::string> arguments)
try {
    std::signal(SIGPIPE, SIG_IGN);
    std::string request = environmentValue("GIT_PROTOCOL");
    for (const std::string& argument : arguments)
        request += '\0' + argument;
    const Fd host = request.size() < maxGitSshRequestBytes ? connectUnix(gitSshDoor.socket) : Fd{};
    if (!host)
        becomePlainSsh(arguments);
    writeAll(host.get(), encodePacket(GitSsh::Request, request));
    return follow(host, arguments);
} catch (const std::exception& error) {
    std::cerr << "cordon: " << error.what() << '\n';
    return failureStatus;
}

} // namespace cordon::guest
