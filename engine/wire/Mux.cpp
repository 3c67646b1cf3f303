#include "engine/wire/Mux.h"

#include <algorithm>

namespace cordon {
namespace {

constexpr std::uint32_t wireVersion = 1;
/// As much as a virtio-serial port takes in one write.
constexpr std::size_t maxFrameBytes = 32 * 1024;
constexpr std::size_t frameHeaderBytes = 17;
constexpr std::size_t maxDataBytes = maxFrameBytes - frameHeaderBytes;
constexpr std::size_t confirmEveryBytes = 64 * 1024;
/// Only a peer that provokes replies and never reads them gets near this.
constexpr std::size_t maxBacklogBytes = 8 << 20;

void require(bool condition, const char* breach)
{
    if (!condition)
        throw Error{ErrorCode::Protocol, breach};
}

} // namespace

// Hello holds the version and the last number received; Confirm that number alone. Every other
// frame holds its own number, the last one received, a channel and a payload.
enum class Mux::Frame : std::uint8_t { Hello = 1, Confirm, Open, Data, End, Close, Credit };

struct Channel::State {
    std::uint32_t id = 0;
    std::shared_ptr<const Pipe::Handlers> handlers;
    bool reading = true;

    std::string inbox;
    std::size_t peerCredit = Mux::channelWindowBytes;
    std::size_t creditOwed = 0;
    bool peerEnded = false;
    bool peerClosed = false;
    bool endDelivered = false;
    bool closeDelivered = false;

    std::string outbox;
    std::size_t outboxStart = 0;
    std::size_t credit = Mux::channelWindowBytes;
    bool finishing = false;
    bool finished = false;
    bool dropped = false;
    bool scheduled = false;
    bool waited = false;

    [[nodiscard]] std::size_t queued() const { return outbox.size() - outboxStart; }

    [[nodiscard]] bool isWanted() const { return handlers && reading; }

    void take(std::string_view bytes)
    {
        creditOwed += bytes.size();
        if (const auto kept = handlers; kept && kept->onData && !bytes.empty())
            kept->onData(bytes);
    }

    void fire(Callback Pipe::Handlers::* handler) const
    {
        if (const auto kept = handlers; kept && (*kept).*handler)
            ((*kept).*handler)();
    }
};

Channel::Channel(Channel&& other) noexcept : m_mux{other.m_mux}, m_state{std::move(other.m_state)}
{
}

Channel::~Channel()
{
    if (!m_state)
        return;
    m_state->dropped = true;
    m_state->handlers.reset();
    m_mux->schedule(m_state);
}

void Channel::start(Handlers handlers)
{
    m_state->handlers = std::make_shared<Handlers>(std::move(handlers));
    m_mux->deliverLater(m_state);
}

void Channel::setReading(bool reading)
{
    if (!std::exchange(m_state->reading, reading) && reading)
        m_mux->deliverLater(m_state);
}

void Channel::write(std::string_view bytes)
{
    if (m_state->peerClosed || m_state->finishing)
        return;
    m_state->outbox += m_mux->sendAtOnce(*m_state, bytes);
    m_mux->schedule(m_state);
    m_state->waited = m_state->waited || queued() > 0;
}

void Channel::finish()
{
    m_state->finishing = true;
    m_mux->schedule(m_state);
}

std::size_t Channel::queued() const
{
    return m_state->queued();
}

Mux::Mux(Loop& loop, Side side, Handlers handlers)
    : m_loop{loop}, m_handlers{std::move(handlers)}, m_isHost{side == Side::Host},
      m_nextChannel{m_isHost ? 1U : 2U}
{
}

Mux::~Mux() = default;

void Mux::attach(Fd transport)
{
    detach();
    if (m_dead)
        return;
    m_transport.emplace(m_loop, std::move(transport));
    m_transport->start({.onData = [this](std::string_view bytes) { receive(bytes); },
                        .onEnd = [this] { lose(); }});
    greet();
}

void Mux::attachLine(Fd transport)
{
    detach();
    if (m_dead)
        return;
    m_line = std::make_shared<Line>(
        m_loop, std::move(transport), m_isHost,
        Line::Handlers{[this] { greet(); }, [this](std::string_view bytes) { receive(bytes); },
                       [this] { lose(); }});
}

void Mux::greet()
{
    m_greeted = false;
    m_reader.emplace(maxFrameBytes);
    put(encodePacket(Frame::Hello, encodeNumber(wireVersion) + encodeNumber(m_received)));
}

void Mux::lose()
{
    detach();
    m_handlers.onLost();
}

void Mux::detach()
{
    m_transport.reset();
    if (m_line) {
        m_line->close();
        m_loop.post([line = std::move(m_line)] {});
    }
    m_greeted = false;
}

Channel Mux::open(ChannelKind kind, std::string_view header)
{
    const StatePointer channel = addChannel(std::exchange(m_nextChannel, m_nextChannel + 2));
    send(Frame::Open, channel->id, static_cast<char>(kind) + std::string{header});
    return {*this, channel};
}

Mux::StatePointer Mux::addChannel(std::uint32_t id)
{
    auto channel = std::make_shared<Channel::State>();
    channel->id = id;
    return m_channels[id] = channel;
}

void Mux::guarded(const Callback& step)
{
    try {
        if (!m_dead)
            step();
    } catch (const std::exception& error) {
        m_dead = true;
        detach();
        m_handlers.onBreach(error.what());
    }
}

void Mux::receive(std::string_view bytes)
{
    guarded([&] {
        m_reader->feed(bytes);
        while (const auto frame = m_transport || m_line ? m_reader->nextPacket() : std::nullopt) {
            handleFrame(*frame);
            const std::size_t unsent = m_transport ? m_transport->queued() : 0;
            require(std::max(m_unconfirmedBytes, unsent) < maxBacklogBytes, "replies go unread");
        }
        if (m_bytesToConfirm >= confirmEveryBytes) {
            m_bytesToConfirm = 0;
            transmit(encodePacket(Frame::Confirm, encodeNumber(m_received)));
        }
        pump();
    });
}

void Mux::handleFrame(Packet frame)
{
    const auto type = static_cast<Frame>(frame.type);
    std::string_view payload = frame.payload;
    require(m_greeted != (type == Frame::Hello), "the greeting is missing or repeated");
    if (type == Frame::Hello) {
        handleHello(payload);
        return;
    }
    if (type == Frame::Confirm) {
        confirm(takeNumber(payload));
        return;
    }
    require(type >= Frame::Open && type <= Frame::Credit, "a frame has an unknown type");
    require(takeNumber(payload) == ++m_received, "a frame is out of sequence");
    m_bytesToConfirm += frame.payload.size();
    confirm(takeNumber(payload));
    const std::uint32_t id = takeNumber(payload);
    if (type == Frame::Open)
        handleOpen(id, payload);
    else if (const auto found = m_channels.find(id); found != m_channels.end())
        handleForChannel(type, StatePointer{found->second}, payload);
}

void Mux::handleHello(std::string_view payload)
{
    require(takeNumber(payload) == wireVersion, "the peer speaks another version");
    confirm(takeNumber(payload));
    m_greeted = true;
    for (const std::string& frame : m_unconfirmed)
        transmit(frame);
    if (m_handlers.onGreeted)
        m_handlers.onGreeted();
}

void Mux::handleOpen(std::uint32_t id, std::string_view payload)
{
    require(id % 2 != m_nextChannel % 2 && !m_channels.contains(id) && !payload.empty(),
            "a channel is opened wrongly");
    if (m_channels.size() >= maxChannels)
        send(Frame::Close, id);
    else
        m_handlers.onOpen(static_cast<ChannelKind>(payload[0]), payload.substr(1),
                          {*this, addChannel(id)});
}

void Mux::handleForChannel(Frame type, const StatePointer& channel, std::string_view payload)
{
    if (type == Frame::Credit) {
        channel->credit += takeNumber(payload);
        require(channel->credit <= channelWindowBytes, "a channel is given too much credit");
        schedule(channel);
        return;
    }
    if (type == Frame::Data) {
        require(!channel->peerEnded && !channel->peerClosed, "data follows a channel's end");
        require(payload.size() <= channel->peerCredit, "a channel's window is exceeded");
        channel->peerCredit -= payload.size();
        if (channel->inbox.empty() && channel->isWanted())
            channel->take(payload);
        else
            channel->inbox += payload;
    } else if (type == Frame::End) {
        channel->peerEnded = true;
    } else {
        channel->peerClosed = true;
        channel->outbox.clear();
        channel->outboxStart = 0;
        schedule(channel);
    }
    deliver(channel);
}

void Mux::confirm(std::uint32_t sequence)
{
    // A resent frame repeats an old confirmation. The numbers may wrap.
    const auto open = static_cast<std::int32_t>(m_sent - sequence);
    require(open >= 0, "a frame that was never sent is confirmed");
    while (m_unconfirmed.size() > static_cast<std::size_t>(open)) {
        m_unconfirmedBytes -= m_unconfirmed.front().size();
        m_unconfirmed.pop_front();
    }
}

void Mux::deliver(const StatePointer& channel)
{
    if (channel->dropped || (channel->isWanted() && !channel->inbox.empty()))
        channel->take(std::exchange(channel->inbox, {}));
    if (channel->creditOwed >= confirmEveryBytes && !channel->peerClosed) {
        channel->peerCredit += channel->creditOwed;
        const auto owed = static_cast<std::uint32_t>(std::exchange(channel->creditOwed, 0));
        send(Frame::Credit, channel->id, encodeNumber(owed));
    }
    if (channel->isWanted() && channel->peerEnded && !std::exchange(channel->endDelivered, true))
        channel->fire(&Channel::Handlers::onEnd);
    if (channel->isWanted() && channel->peerClosed && !std::exchange(channel->closeDelivered, true))
        channel->fire(&Channel::Handlers::onClosed);
}

void Mux::deliverLater(const StatePointer& channel)
{
    if (!channel->inbox.empty() || channel->peerEnded || channel->peerClosed)
        m_loop.post(m_lifetime.guard([this, channel] { guarded([&] { deliver(channel); }); }));
}

void Mux::schedule(const StatePointer& channel)
{
    if (!std::exchange(channel->scheduled, true))
        m_turns.push_back(channel);
    pump();
}

void Mux::pump()
{
    while (!m_turns.empty() && m_unconfirmedBytes < linkWindowBytes) {
        const StatePointer channel = std::move(m_turns.front());
        m_turns.pop_front();
        sendTurn(channel);
        channel->scheduled = channel->queued() > 0 && channel->credit > 0;
        if (channel->scheduled)
            m_turns.push_back(channel);
    }
}

std::string_view Mux::sendAtOnce(Channel::State& channel, std::string_view bytes)
{
    while (!bytes.empty() && channel.queued() == 0 && channel.credit > 0 && m_turns.empty()
           && m_unconfirmedBytes < linkWindowBytes) {
        const std::size_t size = std::min({bytes.size(), channel.credit, maxDataBytes});
        send(Frame::Data, channel.id, bytes.substr(0, size));
        channel.credit -= size;
        bytes.remove_prefix(size);
    }
    return bytes;
}

void Mux::sendTurn(const StatePointer& channel)
{
    if (const std::size_t size = std::min({channel->queued(), channel->credit, maxDataBytes})) {
        send(Frame::Data, channel->id,
             std::string_view{channel->outbox}.substr(channel->outboxStart, size));
        channel->credit -= size;
        channel->outboxStart += size;
        if (channel->outboxStart >= channel->queued())
            channel->outbox.erase(0, std::exchange(channel->outboxStart, 0));
    }
    if (channel->queued() > 0)
        return;
    if (channel->finishing && !std::exchange(channel->finished, true))
        send(Frame::End, channel->id);
    if (channel->dropped && m_channels.erase(channel->id) > 0 && !channel->peerClosed)
        send(Frame::Close, channel->id);
    if (std::exchange(channel->waited, false)) {
        m_loop.post(m_lifetime.guard(
            [this, channel] { guarded([&] { channel->fire(&Channel::Handlers::onDrain); }); }));
    }
}

void Mux::send(Frame type, std::uint32_t channel, std::string_view payload)
{
    if (m_dead)
        return;
    const std::size_t size = frameHeaderBytes + payload.size();
    std::string& frame = m_unconfirmed.emplace_back();
    frame.reserve(size);
    frame += encodeNumber(static_cast<std::uint32_t>(size - sizeof channel));
    frame += static_cast<char>(type);
    frame += encodeNumber(++m_sent) + encodeNumber(m_received) + encodeNumber(channel);
    frame += payload;
    m_bytesToConfirm = 0;
    m_unconfirmedBytes += size;
    transmit(frame);
}

void Mux::transmit(std::string_view frame)
{
    if (m_greeted)
        put(frame);
}

void Mux::put(std::string_view frame)
{
    if (m_transport)
        m_transport->write(frame);
    else if (m_line)
        m_line->write(frame);
}

} // namespace cordon
