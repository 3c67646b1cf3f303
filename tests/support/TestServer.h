#pragma once

#include <QTcpServer>

namespace cordon::test {

/// An HTTP server on loopback that counts whatever reaches it. It answers a GET with `body`, and a
/// POST with what was posted. It needs the event loop to run.
class TestServer {
public:
    explicit TestServer(QByteArray body = "hello from the host\n");

    [[nodiscard]] quint16 port() const { return m_server.serverPort(); }
    /// Even those that sent nothing.
    [[nodiscard]] int connections() const { return m_connections; }
    /// The first line of each request.
    [[nodiscard]] const QByteArrayList& requests() const { return m_requests; }

    /// A line for a policy's [network.routes] that leads "name:80" here.
    [[nodiscard]] QString route(const QString& name) const;

private:
    void serve(QTcpSocket& client, QByteArray& received);

    QByteArray m_body;
    QByteArrayList m_requests;
    int m_connections = 0;
    QTcpServer m_server;
};

} // namespace cordon::test
