#pragma once

#include "engine/base/Fd.h"
#include "engine/io/Loop.h"

#include <deque>
#include <optional>
#include <string>
#include <string_view>

namespace cordon {

/// A socket, pipe or terminal on the loop. Writes are queued without limit, so a writer that a
/// peer can drive must watch queued(). Handlers run from the loop, never from inside a call.
class Stream {
public:
    struct Handlers {
        std::function<void(std::string_view)> onData;
        /// No more input will come: the peer finished, or it is gone.
        Callback onEnd;
        /// The write queue became empty after it had to wait.
        Callback onDrain;
        /// A write failed. It and all later ones are dropped.
        Callback onBroken;
    };

    Stream(Loop& loop, Fd descriptor);

    /// Starts reading, if there is an onData.
    void start(Handlers handlers);
    /// Keeps the descriptors that arrive on a Unix socket, for takeFd().
    void acceptFds() { m_acceptsFds = true; }
    void setReading(bool reading);

    /// `passenger` arrives no later than the first of these bytes.
    void write(std::string_view bytes, Fd passenger = {});
    /// Shuts down a socket's sending side once the queue is empty.
    void finish();
    [[nodiscard]] std::size_t queued() const { return m_queuedBytes; }

    /// The oldest descriptor received, or an empty one.
    [[nodiscard]] Fd takeFd();
    [[nodiscard]] int descriptor() const { return m_descriptor.get(); }
    /// Gives the descriptor up. The stream is then dead.
    [[nodiscard]] Fd release();

private:
    struct Chunk {
        std::string bytes;
        std::size_t sent = 0;
        Fd passenger;
    };

    void awaitInput();
    void readSome();
    void flush();
    void onWritable();
    void fire(Callback Handlers::* handler) const;

    Fd m_descriptor;
    std::optional<Watch> m_watch;
    std::shared_ptr<const Handlers> m_handlers = std::make_shared<Handlers>();
    std::deque<Chunk> m_queue;
    std::deque<Fd> m_passengers;
    std::size_t m_queuedBytes = 0;
    bool m_acceptsFds = false;
    bool m_reading = true;
    bool m_ended = false;
    bool m_finishing = false;
    bool m_broken = false;
    Loop& m_loop;
    Lifetime m_lifetime;
};

} // namespace cordon
