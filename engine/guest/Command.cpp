#include "engine/guest/Command.h"

#include <array>
#include <csignal>

namespace cordon::guest {
namespace {

constexpr std::size_t highWaterBytes = 128 * 1024;
/// The most that a pipe holds. A process left in the background could write for ever.
constexpr std::size_t maxDrainBytes = 1 << 20;

} // namespace

Command::Command(Loop& loop, Channel channel, Starter start, Callback onDone)
    : m_loop{loop}, m_channel{std::move(channel)}, m_start{std::move(start)},
      m_onDone{std::move(onDone)}
{
    m_channel.start({.onData = [this](std::string_view bytes) { receive(bytes); },
                     .onDrain = [this] { throttle(); },
                     .onClosed =
                         [this] {
                             signal(SIGKILL);
                             Callback{m_onDone}();
                         }});
}

void Command::exited(int status)
{
    drain(m_output, Session::Output);
    drain(m_errors, Session::Errors);
    m_channel.write(encodePacket(Session::Exit, encodeNumber(static_cast<std::uint32_t>(status))));
    Callback{m_onDone}();
}

void Command::receive(std::string_view bytes)
{
    m_packets.feed(bytes);
    while (const auto packet = m_packets.nextPacket())
        handle(static_cast<Session>(packet->type), packet->payload);
}

void Command::handle(Session type, std::string_view payload)
{
    if (type == Session::Spawn) {
        begin(payload);
    } else if (type == Session::Input) {
        m_inputToConfirm += payload.size();
        if (m_input)
            m_input->write(payload);
    } else if (type == Session::InputEnd) {
        m_inputEnded = !m_terminal;
    } else if (type == Session::Signal) {
        signal(static_cast<int>(takeNumber(payload)));
    } else if (type == Session::Resize && m_terminal) {
        const auto rows = static_cast<unsigned short>(takeNumber(payload));
        const winsize size{rows, static_cast<unsigned short>(takeNumber(payload)), 0, 0};
        ioctl(m_input->descriptor(), TIOCSWINSZ, &size);
    }
    settleInput();
}

void Command::begin(std::string_view request)
{
    Spawned process;
    try {
        process = m_start(request);
    } catch (const Error& error) {
        m_channel.write(encodePacket(Session::Failure, error.what()));
        return;
    }
    m_pid = process.pid;
    m_terminal = isatty(process.input.get()) == 1;
    m_input.emplace(m_loop, std::move(process.input));
    m_input->start({.onDrain = [this] { settleInput(); }, .onBroken = [this] { settleInput(); }});
    relay(m_output, std::move(process.output), Session::Output);
    if (process.errors)
        relay(m_errors, std::move(process.errors), Session::Errors);
}

void Command::relay(std::optional<Stream>& stream, Fd source, Session type)
{
    stream.emplace(m_loop, std::move(source));
    stream->start({.onData = [this, type](std::string_view bytes) {
        m_channel.write(encodePacket(type, bytes));
        throttle();
    }});
}

void Command::drain(std::optional<Stream>& stream, Session type)
{
    std::array<char, 32768> buffer{};
    for (std::size_t total = 0; stream && total < maxDrainBytes;) {
        const ssize_t count = read(stream->descriptor(), buffer.data(), buffer.size());
        if (count <= 0)
            break;
        total += static_cast<std::size_t>(count);
        m_channel.write(encodePacket(type, {buffer.data(), static_cast<std::size_t>(count)}));
    }
}

void Command::signal(int number) const
{
    // To its whole group, as a terminal would; just after the fork it has none yet.
    if (m_pid > 0 && kill(-m_pid, number) < 0)
        kill(m_pid, number);
}

void Command::settleInput()
{
    if (m_input && m_input->queued() > 0)
        return;
    if (const auto taken = static_cast<std::uint32_t>(std::exchange(m_inputToConfirm, 0)))
        m_channel.write(encodePacket(Session::InputTaken, encodeNumber(taken)));
    if (m_inputEnded)
        m_input.reset();
}

void Command::throttle()
{
    for (std::optional<Stream>* stream : {&m_output, &m_errors}) {
        if (*stream)
            (*stream)->setReading(m_channel.queued() < highWaterBytes);
    }
}

} // namespace cordon::guest
