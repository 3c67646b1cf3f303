#pragma once

#include "engine/base/JsonFwd.h"
#include "engine/io/Stream.h"

#include <cstdint>
#include <map>

namespace cordon {

class Peer;

/// A request or notification being served. Copy it to answer later, on the loop's thread. Only
/// the first answer counts, and none is sent for a notification or to a peer that has left.
class Call {
public:
    [[nodiscard]] const std::string& method() const;
    /// Always an object.
    [[nodiscard]] const Json& params() const;

    void reply(const Json& result, Fd passenger = {}) const;
    /// With an empty object.
    void reply() const;
    void fail(const Error& error) const;
    void failUnknownMethod() const;
    /// Tells the caller what a long request is doing.
    void progress(const std::string& step) const;

    /// Runs `step`, and fails this call with whatever it throws.
    void attempt(const Callback& step) const;
    /// Replies with what `job` returns on a worker thread, or fails with what it throws.
    void replyFrom(Worker& worker, std::function<Json()> job) const;

    /// Null once the caller has left.
    [[nodiscard]] Peer* peer() const;

private:
    friend class Peer;
    struct State;
    explicit Call(std::shared_ptr<State> state) : m_state{std::move(state)} {}
    void answer(const char* key, const Json& value, Fd passenger = {}) const;

    std::shared_ptr<State> m_state;
};

/// One end of a JSON-RPC 2.0 connection, a message a line. Either end may call the other.
class Peer {
public:
    static constexpr std::size_t maxMessageBytes = 4 << 20;
    /// A peer that lets more than this pile up unread is dropped.
    static constexpr std::size_t maxBacklogBytes = 64 << 20;

    /// `failure` is null on success.
    using ResultHandler = std::function<void(const Json& result, const Error* failure)>;
    struct Handlers {
        /// Whatever it throws becomes the call's error.
        std::function<void(const Call&)> onCall;
        /// Once, from the loop. Requests still open are never answered.
        Callback onClosed;
    };

    Peer(Loop& loop, Fd socket, Handlers handlers);

    void request(const std::string& method, const Json& params, ResultHandler onResult,
                 Fd passenger = {});
    void notify(const std::string& method, const Json& params, Fd passenger = {});

    [[nodiscard]] Stream& stream() { return m_stream; }
    /// Gives the socket up for another protocol, then reports the connection closed.
    [[nodiscard]] Fd release();

private:
    friend class Call;

    void receive(std::string_view bytes);
    void handleLine(std::string_view line);
    void handleResponse(const Json& message);
    void handleCall(Json message);
    void reject(int code, const std::string& reason);
    void send(Json message, Fd passenger = {});
    void close();

    Loop& m_loop;
    Stream m_stream;
    Handlers m_handlers;
    std::string m_input;
    std::map<std::int64_t, ResultHandler> m_open;
    std::int64_t m_lastId = 0;
    bool m_closed = false;
    Lifetime m_lifetime;
};

/// The Error that a response's "error" member describes.
[[nodiscard]] Error errorFromJson(const Json& error);

} // namespace cordon
