#pragma once

#include "engine/base/Fd.h"
#include "engine/io/Loop.h"

#include <string_view>

namespace cordon {

/// A byte stream that another protocol can run over. As with a Stream, writes are queued without
/// limit, and handlers run from the loop and may destroy the pipe.
class Pipe {
public:
    /// Above this much in a queue, whatever fills it should wait.
    static constexpr std::size_t highWaterBytes = 128 << 10;

    struct Handlers {
        std::function<void(std::string_view)> onData;
        /// The peer has finished writing.
        Callback onEnd;
        Callback onDrain;
        /// Nothing more can go either way. Without an onEnd before it, the input was cut short.
        Callback onClosed;
    };

    virtual ~Pipe() = default;

    /// Needs every handler. May be called again, by the pipe's next owner.
    virtual void start(Handlers handlers) = 0;
    virtual void setReading(bool reading) = 0;
    virtual void write(std::string_view bytes) = 0;
    virtual void finish() = 0;
    [[nodiscard]] virtual std::size_t queued() const = 0;
};

[[nodiscard]] std::unique_ptr<Pipe> socketPipe(Loop& loop, Fd socket);

} // namespace cordon
