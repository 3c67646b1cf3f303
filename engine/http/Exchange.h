#pragma once

#include "engine/http/Message.h"
#include "engine/io/Loop.h"

namespace cordon {

struct Transfer;

/// One request and its response, seen from one end: a server reads the request's body and writes
/// the response, and a client does the opposite. Destroying it abandons what is unfinished, in a
/// way that the peer cannot take for a whole message; a finished response is still sent. It may
/// outlive its connection.
class Exchange {
public:
    /// Each may be empty. They run from the loop, and may destroy exchanges but no connection.
    struct Handlers {
        /// For a client: interim responses, and then the final one.
        std::function<void(Response)> onResponse;
        std::function<void(std::string_view)> onData;
        /// The peer's message is whole.
        std::function<void(Headers trailers)> onEnd;
        /// queued() fell to zero.
        Callback onDrain;
        /// For a server: the client closed its sending side. It has probably left, but may be
        /// waiting for the response.
        Callback onHangUp;
        /// Nothing follows.
        std::function<void(const std::string& why)> onFailed;
    };

    explicit Exchange(std::shared_ptr<Transfer> transfer) : m_transfer{std::move(transfer)} {}
    Exchange(Exchange&&) noexcept = default;
    Exchange& operator=(Exchange&&) = delete;
    ~Exchange();

    /// Until then, and while it is not reading, a body waits and its sender soon has to.
    void start(Handlers handlers);
    void setReading(bool reading);

    /// For a server. Throws Protocol if the response is not sound.
    void respond(Response response);
    /// Queued without limit: watch queued().
    void write(std::string_view bytes);
    /// Every message needs it, with or without a body. Throws Protocol for unsound trailers.
    void finish(Headers trailers = {});
    [[nodiscard]] std::size_t queued() const;

private:
    std::shared_ptr<Transfer> m_transfer;
};

} // namespace cordon
