#pragma once

#include "engine/io/Stream.h"

#include <cstdint>

namespace cordon {

/// Sound streams, one after another, over a console or a remote channel, which may drop bytes, add
/// noise, and change hands without the guest's knowing. Bytes travel in numbered records with
/// checksums. At a gap the host begins a new stream, and nothing after the gap is delivered.
class Line {
public:
    struct Handlers {
        /// A stream begins, at both ends. What was written to the last may be lost.
        Callback onFresh;
        std::function<void(std::string_view)> onData;
        /// The descriptor has ended.
        Callback onEnd;
    };

    /// No handler may destroy the Line.
    Line(Loop& loop, Fd descriptor, bool isHost, Handlers handlers);

    /// Up to 32 KiB. Dropped while there is no stream.
    void write(std::string_view bytes);
    /// No handler runs after this.
    void close();

private:
    enum class Kind : std::uint8_t { Greeting = 1, Welcome, FromHost, FromGuest, GreetAgain };

    void receive(std::string_view bytes);
    void take(std::string_view record);
    void begin(std::uint32_t epoch);
    void giveUpStream();
    void tick();
    void send(Kind kind, std::string_view payload = {});

    Stream m_stream;
    Timer m_timer;
    Handlers m_handlers;
    bool m_isHost;
    /// Names the stream.
    std::uint32_t m_epoch = 0;
    bool m_open = false;
    std::uint32_t m_sent = 0;
    std::uint32_t m_received = 0;
    int m_ticksSinceData = 0;
    std::string m_record;
    bool m_escaping = false;
};

} // namespace cordon
