#pragma once

#include "engine/io/Pipe.h"
#include "engine/wire/Line.h"
#include "engine/wire/Packet.h"
#include "engine/wire/Protocol.h"

#include <map>

namespace cordon {

class Mux;

/// One flow-controlled byte stream of a Mux, used like a Stream. Destroying it closes it, once
/// what was written has been sent. It must not outlive its Mux.
class Channel final : public Pipe {
public:
    Channel(Channel&& other) noexcept;
    Channel& operator=(Channel&&) = delete;
    ~Channel() override;

    /// Until then, what arrives waits, and the peer soon has to. Each handler may be empty. An
    /// Error that onData throws counts as the peer's breach of the protocol. onClosed comes once
    /// all that the peer wrote was delivered.
    void start(Handlers handlers) override;
    void setReading(bool reading) override;
    void write(std::string_view bytes) override;
    void finish() override;
    [[nodiscard]] std::size_t queued() const override;

private:
    friend class Mux;
    struct State;
    Channel(Mux& mux, std::shared_ptr<State> state) : m_mux{&mux}, m_state{std::move(state)} {}

    Mux* m_mux;
    std::shared_ptr<State> m_state;
};

/// Many channels over one byte stream. Channels take turns, so a download does not delay a
/// keystroke. Frames are numbered and kept until confirmed, so a gap is noticed and a new
/// transport resumes where the last one broke. Nothing the peer sends makes it hold unbounded
/// memory.
class Mux {
public:
    static constexpr std::size_t channelWindowBytes = 256 * 1024;
    /// Well below the 1 MiB after which libvirt's console stream drops bytes.
    static constexpr std::size_t linkWindowBytes = 512 * 1024;
    /// Further channels that the peer opens are closed at once.
    static constexpr std::size_t maxChannels = 1024;

    enum class Side { Host, Guest };
    struct Handlers {
        std::function<void(ChannelKind kind, std::string_view header, Channel channel)> onOpen;
        /// The transport ended. Channels wait for attach().
        Callback onLost;
        /// The peer broke the protocol. The transport is closed and the Mux is dead.
        std::function<void(const std::string& what)> onBreach;
        /// The peer has answered on a transport. May be empty.
        Callback onGreeted;
    };

    /// No handler may destroy the Mux.
    Mux(Loop& loop, Side side, Handlers handlers);
    ~Mux();

    void attach(Fd transport);
    /// For a transport that may lose bytes. The peer must do the same.
    void attachLine(Fd transport);
    void detach();
    [[nodiscard]] Channel open(ChannelKind kind, std::string_view header = {});

private:
    friend class Channel;
    enum class Frame : std::uint8_t;
    using StatePointer = std::shared_ptr<Channel::State>;

    void greet();
    void lose();
    void receive(std::string_view bytes);
    void handleFrame(Packet frame);
    void handleHello(std::string_view payload);
    void handleOpen(std::uint32_t id, std::string_view payload);
    void handleForChannel(Frame type, const StatePointer& channel, std::string_view payload);
    void confirm(std::uint32_t sequence);
    void deliver(const StatePointer& channel);
    void deliverLater(const StatePointer& channel);
    void guarded(const Callback& step);

    StatePointer addChannel(std::uint32_t id);
    void schedule(const StatePointer& channel);
    void pump();
    /// Returns what must wait for its turn.
    [[nodiscard]] std::string_view sendAtOnce(Channel::State& channel, std::string_view bytes);
    void sendTurn(const StatePointer& channel);
    void send(Frame type, std::uint32_t channel, std::string_view payload = {});
    void transmit(std::string_view frame);
    void put(std::string_view frame);

    Loop& m_loop;
    Handlers m_handlers;
    bool m_isHost;
    std::optional<Stream> m_transport;
    /// In its place. One that was detached waits for the loop, since its handler may be running.
    std::shared_ptr<Line> m_line;
    std::optional<MessageReader> m_reader;
    bool m_greeted = false;
    bool m_dead = false;

    std::map<std::uint32_t, StatePointer> m_channels;
    std::deque<StatePointer> m_turns;
    std::uint32_t m_nextChannel;

    std::deque<std::string> m_unconfirmed;
    std::size_t m_unconfirmedBytes = 0;
    std::uint32_t m_sent = 0;
    std::uint32_t m_received = 0;
    std::size_t m_bytesToConfirm = 0;
    Lifetime m_lifetime;
};

} // namespace cordon
