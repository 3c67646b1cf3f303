#pragma once

#include "engine/base/Sockets.h"
#include "engine/io/Loop.h"

#include <sys/socket.h>

#include <array>

namespace cordon::test {

/// Runs what is ready, and what that makes ready, without waiting for any timer.
inline void settle(Loop& loop)
{
    for (int round = 0; round < 8; ++round) {
        bool reached = false;
        loop.post([&reached] { reached = true; });
        loop.runUntil([&reached] { return reached; }, std::chrono::minutes{1});
    }
}

/// The fuzzer's end of a connection, which never blocks.
class Peer {
public:
    /// The other end.
    [[nodiscard]] Fd connect()
    {
        auto [ours, theirs] = makeSocketPair();
        m_socket = std::move(ours);
        return std::move(theirs);
    }

    void send(std::string_view bytes) const
    {
        ::send(m_socket.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    }

    void finish() const { shutdown(m_socket.get(), SHUT_WR); }

    /// What has come since the last call.
    [[nodiscard]] std::string receive() const
    {
        std::string all;
        std::array<char, 4096> buffer{};
        for (ssize_t count = 0;
             (count = recv(m_socket.get(), buffer.data(), buffer.size(), MSG_DONTWAIT)) > 0;)
            all.append(buffer.data(), static_cast<std::size_t>(count));
        return all;
    }

private:
    Fd m_socket;
};

} // namespace cordon::test
