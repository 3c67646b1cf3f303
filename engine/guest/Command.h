#pragma once

#include "engine/guest/Spawn.h"
#include "engine/wire/Mux.h"

namespace cordon::guest {

/// One command that the host runs: its channel, its process and the streams between them.
class Command {
public:
    /// Starts the process that a Spawn packet describes.
    using Starter = std::function<Spawned(std::string_view request)>;

    /// `onDone` may destroy the command.
    Command(Loop& loop, Channel channel, Starter start, Callback onDone);

    [[nodiscard]] int pid() const { return m_pid; }
    /// Sends the last output and the status, as a shell gives it.
    void exited(int status);

private:
    void receive(std::string_view bytes);
    void handle(Session type, std::string_view payload);
    void begin(std::string_view request);
    void relay(std::optional<Stream>& stream, Fd source, Session type);
    void drain(std::optional<Stream>& stream, Session type);
    void signal(int number) const;
    void settleInput();
    void throttle();

    Loop& m_loop;
    Channel m_channel;
    Starter m_start;
    Callback m_onDone;
    MessageReader m_packets{maxSetupPacketBytes};
    int m_pid = 0;
    bool m_terminal = false;
    std::optional<Stream> m_input;
    std::optional<Stream> m_output;
    std::optional<Stream> m_errors;
    std::size_t m_inputToConfirm = 0;
    bool m_inputEnded = false;
};

} // namespace cordon::guest
