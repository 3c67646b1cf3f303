#include "tests/support/TestServer.h"

#include <QRegularExpression>
#include <QTcpSocket>

namespace cordon::test {

TestServer::TestServer(QByteArray body) : m_body{std::move(body)}
{
    if (!m_server.listen(QHostAddress::LocalHost))
        qFatal("cannot listen on loopback");
    QObject::connect(&m_server, &QTcpServer::newConnection, &m_server, [this] {
        while (QTcpSocket* client = m_server.nextPendingConnection()) {
            ++m_connections;
            QObject::connect(client, &QTcpSocket::disconnected, client, &QObject::deleteLater);
            QObject::connect(
                client, &QTcpSocket::readyRead, client,
                [this, client, received = QByteArray{}]() mutable { serve(*client, received); });
        }
    });
}

QString TestServer::route(const QString& name) const
{
    return QString{"\"%1:80\" = \"127.0.0.1:%2\"\n"}.arg(name).arg(port());
}

void TestServer::serve(QTcpSocket& client, QByteArray& received)
{
    received += client.readAll();
    const qsizetype headEnd = received.indexOf("\r\n\r\n");
    if (headEnd < 0)
        return;
    static const QRegularExpression length{"content-length: *(\\d+)",
                                           QRegularExpression::CaseInsensitiveOption};
    const qsizetype posted = length.match(received.left(headEnd)).captured(1).toLongLong();
    if (received.size() < headEnd + 4 + posted)
        return;
    m_requests.append(received.left(received.indexOf('\r')));
    const QByteArray body = received.startsWith("POST") ? received.mid(headEnd + 4) : m_body;
    client.write("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: "
                 + QByteArray::number(body.size()) + "\r\n\r\n" + body);
    client.disconnectFromHost();
}

} // namespace cordon::test
