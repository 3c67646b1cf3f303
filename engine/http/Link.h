#pragma once

#include "engine/http/Http.h"
#include "engine/http/Transfer.h"

namespace cordon {

/// What every kind of connection does with its pipe: it gathers input, takes one turn for all that
/// has happened, sends that turn's output in one write, and closes without losing it.
class Link {
public:
    /// `turn` consumes `input` and adds to `output`. It runs once more after close(), or when the
    /// pipe has gone, to release the transfers.
    Link(Loop& loop, std::unique_ptr<Pipe> pipe, HttpConnection::Handlers itsHandlers,
         Callback turn);

    [[nodiscard]] std::shared_ptr<Transfer> makeTransfer();
    void wake();
    /// Ends the sending side, after this turn's output.
    void finish() { m_finishing = true; }
    /// Whatever the peer still sends is dropped.
    void close();
    /// This turn left input for a reader that is slow. It is kept even if the pipe has gone.
    void awaitReader() { m_awaitsReader = true; }
    void reportMalformed(const std::string& what) const;

    [[nodiscard]] bool closing() const { return m_closing; }
    [[nodiscard]] bool inputEnded() const { return m_inputEnded; }
    [[nodiscard]] bool hasRoom() const;

    const HttpConnection::Handlers handlers;
    std::string input;
    std::string output;

private:
    void takeTurn();
    void windDown();

    Loop& m_loop;
    std::unique_ptr<Pipe> m_pipe;
    Callback m_turn;
    Timer m_linger;
    bool m_awake = false;
    bool m_awaitsReader = false;
    bool m_inputEnded = false;
    bool m_gone = false;
    bool m_closing = false;
    bool m_finishing = false;
    bool m_finished = false;
    bool m_closeTold = false;
    Lifetime m_lifetime;
};

[[nodiscard]] std::unique_ptr<HttpConnection> serveHttp1(Loop& loop, std::unique_ptr<Pipe> client,
                                                         std::string_view opening,
                                                         HttpConnection::Handlers handlers);
[[nodiscard]] std::unique_ptr<HttpConnection> serveHttp2(Loop& loop, std::unique_ptr<Pipe> client,
                                                         std::string_view opening,
                                                         HttpConnection::Handlers handlers);
[[nodiscard]] std::unique_ptr<HttpClient> callHttp1(Loop& loop, std::unique_ptr<Pipe> server,
                                                    HttpConnection::Handlers handlers);
[[nodiscard]] std::unique_ptr<HttpClient> callHttp2(Loop& loop, std::unique_ptr<Pipe> server,
                                                    HttpConnection::Handlers handlers);

} // namespace cordon
