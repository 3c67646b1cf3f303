#pragma once

#include "tests/support/WebServer.h"

namespace cordon::test {

/// A plain HTTP server on loopback that counts whatever reaches it. It answers a GET with `body`,
/// and a POST with what was posted, and then closes the connection.
class TestServer {
public:
    explicit TestServer(const QByteArray& body = "hello from the host\n")
        : m_web{{}, [body](const WebRequest& request, WebReply& reply) {
                    reply.send(200, request.method == "POST" ? request.body : body,
                               {{"Connection", "close"}});
                }}
    {
    }

    [[nodiscard]] quint16 port() const { return m_web.port(); }
    /// Even those that sent nothing.
    [[nodiscard]] int connections() const { return m_web.connections(); }
    /// "METHOD target" of each request.
    [[nodiscard]] QByteArrayList requests() const { return m_web.lines(); }

    /// A line for a policy's [network.routes] that leads "name:80" here.
    [[nodiscard]] QString route(const QString& name) const { return m_web.route(name, 80); }

private:
    WebServer m_web;
};

} // namespace cordon::test
