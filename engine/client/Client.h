#pragma once

#include "engine/base/Fd.h"
#include "engine/base/JsonFwd.h"

#include <cstdint>
#include <functional>
#include <string>

namespace cordon {

/// A blocking connection to the engine's API.
class Client {
public:
    using Notified = std::function<void(const std::string& method, const Json& params)>;

    explicit Client(Fd socket) : m_socket{std::move(socket)} {}

    /// Sees each notification that arrives during call() or awaitNotification().
    void onNotification(Notified notified) { m_notified = std::move(notified); }

    /// The result. Throws the engine's error, or Unavailable if the engine goes away.
    Json call(const std::string& method, const Json& params);
    Json call(const std::string& method);
    void awaitNotification();

    /// After a session call: the socket, and the session's bytes that were already read.
    [[nodiscard]] std::pair<Fd, std::string> release();

private:
    /// Hands a notification to its handler, too.
    Json nextMessage();

    Fd m_socket;
    std::string m_input;
    std::int64_t m_lastId = 0;
    Notified m_notified;
};

} // namespace cordon
