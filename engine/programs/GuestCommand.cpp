#include "engine/programs/GuestCommand.h"

#include "engine/base/Error.h"
#include "engine/base/Files.h"
#include "engine/wire/Packet.h"
#include "engine/wire/Protocol.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace cordon {
namespace {

using Steady = std::chrono::steady_clock;

/// A paused sandbox cannot kill anything.
constexpr std::chrono::seconds patienceAfterKill{5};
constexpr std::chrono::seconds tickTime{20};
constexpr int stopCheckMs = 50;
constexpr std::size_t maxNotices = 20;

class Follower {
public:
    Follower(const GuestCommand& command, Fd socket, std::string_view alreadyRead)
        : m_command{command}, m_socket{std::move(socket)}, m_unsent{command.input},
          m_result{.output = Excerpt{command.maxOutputBytes},
                   .errors = Excerpt{command.maxOutputBytes}}
    {
        m_packets.feed(alreadyRead);
    }

    GuestCommand::Result follow()
    {
        if (m_command.onStart)
            m_command.onStart();
        auto deadline = Steady::now() + m_command.timeout;
        auto tick = Steady::now() + tickTime;
        for (bool killed = false; takePackets();) {
            const bool isLate = Steady::now() >= deadline;
            if (killed && isLate)
                break;
            if (!killed && (isLate || m_command.stop.stop_requested())) {
                killed = true;
                m_result.timedOut = isLate;
                m_outgoing += encodePacket(Session::Signal, encodeNumber(SIGKILL));
                deadline = Steady::now() + patienceAfterKill;
            }
            if (m_command.onTick && Steady::now() >= tick) {
                tick = Steady::now() + tickTime;
                m_command.onTick();
            }
            takeOrders();
            queueInput();
            exchangeBytes();
        }
        return std::move(m_result);
    }

private:
    /// False once the command has ended.
    bool takePackets()
    {
        while (auto packet = m_packets.nextPacket()) {
            const auto type = static_cast<Session>(packet->type);
            if ((type == Session::Notice || type == Session::Status) && m_command.onWords
                && !packet->payload.empty())
                m_command.onWords(std::string{packet->payload});
            if (type == Session::Output || type == Session::Errors || type == Session::Notice)
                takeOutput(type, packet->payload);
            else if (type == Session::InputTaken)
                m_unconfirmed -= std::min<std::size_t>(m_unconfirmed, takeNumber(packet->payload));
            else if (type == Session::Failure)
                throw Error{ErrorCode::Unavailable, std::string{packet->payload}};
            else if (type == Session::Exit)
                m_result.status = static_cast<int>(takeNumber(packet->payload));
        }
        return !m_result.status;
    }

    void takeOutput(Session type, std::string_view bytes)
    {
        using enum GuestCommand::Stream;
        if (type != Session::Notice)
            (type == Session::Output ? m_result.output : m_result.errors).add(bytes);
        else if (m_result.notices.size() < maxNotices)
            m_result.notices.emplace_back(bytes);
        if (m_command.onOutput && type == Session::Notice)
            m_command.onOutput(Errors, "cordon: " + std::string{bytes} + '\n');
        else if (m_command.onOutput)
            m_command.onOutput(type == Session::Output ? Output : Errors, bytes);
    }

    void takeOrders()
    {
        if (m_command.controls == nullptr)
            return;
        CommandControls::Orders orders = m_command.controls->take(m_unsent.empty());
        if (orders.signal != 0)
            m_outgoing += encodePacket(Session::Signal,
                                       encodeNumber(static_cast<std::uint32_t>(orders.signal)));
        if (m_unsent.empty()) {
            m_ordered = std::move(orders.input);
            m_unsent = m_ordered;
            m_awaitsInput = !orders.endsInput;
        }
    }

    void queueInput()
    {
        while (!m_inputEnded && !(m_unsent.empty() && m_awaitsInput)
               && m_unconfirmed + maxInputPacketBytes < inputWindowBytes) {
            const std::string_view part = m_unsent.substr(0, maxInputPacketBytes);
            m_unsent.remove_prefix(part.size());
            m_unconfirmed += part.size();
            m_inputEnded = part.empty();
            m_outgoing += encodePacket(m_inputEnded ? Session::InputEnd : Session::Input, part);
        }
    }

    void exchangeBytes()
    {
        pollfd socket{m_socket.get(),
                      static_cast<short>(m_outgoing.empty() ? POLLIN : POLLIN | POLLOUT), 0};
        if (poll(&socket, 1, stopCheckMs) <= 0)
            return;
        // If that fails, the reading finds out why.
        if (const auto sent =
                send(socket.fd, m_outgoing.data(), m_outgoing.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
            sent > 0)
            m_outgoing.erase(0, static_cast<std::size_t>(sent));
        std::array<char, 65536> buffer{};
        const auto count = recv(socket.fd, buffer.data(), buffer.size(), MSG_DONTWAIT);
        if (count > 0)
            m_packets.feed({buffer.data(), static_cast<std::size_t>(count)});
        else if (count == 0 || errno != EAGAIN)
            throw Error{ErrorCode::Unavailable, "the connection to the sandbox was lost"};
    }

    const GuestCommand& m_command;
    Fd m_socket;
    MessageReader m_packets{maxSessionPacketBytes};
    std::string_view m_unsent;
    std::string m_ordered;
    bool m_awaitsInput = m_command.controls != nullptr;
    std::string m_outgoing;
    std::size_t m_unconfirmed = 0;
    bool m_inputEnded = false;
    GuestCommand::Result m_result;
};

} // namespace

void Excerpt::add(std::string_view bytes)
{
    m_total += bytes.size();
    const std::size_t room = std::min(m_half - m_start.size(), bytes.size());
    m_start += bytes.substr(0, room);
    m_end += bytes.substr(room);
    if (m_end.size() > 2 * m_half)
        m_end.erase(0, m_end.size() - m_half);
}

std::string Excerpt::text() const
{
    if (isWhole())
        return m_start + m_end;
    return m_start + "\n[" + std::to_string(m_total - 2 * m_half) + " bytes are left out]\n"
           + m_end.substr(m_end.size() - m_half);
}

void CommandControls::write(std::string_view input)
{
    const std::scoped_lock lock{m_mutex};
    if (m_orders.endsInput)
        throw Error{ErrorCode::Conflict, "the command's input is closed"};
    if (m_orders.input.size() + input.size() > maxWaitingBytes)
        throw Error{ErrorCode::Conflict, "the command has 16 MiB of input that it has not read"};
    m_orders.input += input;
}

void CommandControls::endInput()
{
    const std::scoped_lock lock{m_mutex};
    m_orders.endsInput = true;
}

void CommandControls::signal(int number)
{
    const std::scoped_lock lock{m_mutex};
    m_orders.signal = number;
}

CommandControls::Orders CommandControls::take(bool withInput)
{
    const std::scoped_lock lock{m_mutex};
    return {withInput ? std::exchange(m_orders.input, {}) : "", m_orders.endsInput,
            std::exchange(m_orders.signal, 0)};
}

std::string GuestCommand::Result::noticesText() const
{
    std::string text;
    for (const std::string& notice : notices)
        text += "\n[cordon: " + notice + ']';
    return text;
}

GuestCommand::Result GuestCommand::follow(Client session) const
{
    auto [socket, alreadyRead] = session.release();
    return Follower{*this, std::move(socket), alreadyRead}.follow();
}

} // namespace cordon
