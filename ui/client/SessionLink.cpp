#include "ui/client/SessionLink.h"

#include "engine/base/Error.h"
#include "engine/wire/Protocol.h"
#include "ui/client/EngineLink.h"
#include "ui/client/Records.h"

#include <QJsonDocument>
#include <QLocalSocket>
#include <QTimer>

#include <utility>

namespace cordon::ui {
namespace {

constexpr qsizetype maxWaitingInput = 4 << 20;

} // namespace

SessionLink::SessionLink(const QString& socketPath, const QString& method,
                         const QJsonObject& params, QObject* parent)
    : QObject{parent}, m_socket{new QLocalSocket{this}}, m_packets{maxSessionPacketBytes}
{
    m_socket->setReadBufferSize(maxSessionPacketBytes);
    connect(m_socket, &QLocalSocket::connected, this,
            [=, this] { m_socket->write(requestLine(1, method, params)); });
    connect(m_socket, &QLocalSocket::readyRead, this, &SessionLink::read);
    connect(m_socket, &QLocalSocket::errorOccurred, this, [this] {
        hold(false);
        end(0, tr("The connection to the sandbox was lost."));
    });
    QTimer::singleShot(0, this, [this, socketPath] { m_socket->connectToServer(socketPath); });
}

SessionLink::~SessionLink()
{
    m_socket->disconnect(this);
}

bool SessionLink::send(const QByteArray& input)
{
    if (m_waiting.size() + input.size() > maxWaitingInput)
        return false;
    m_waiting += input;
    sendWaiting();
    return true;
}

void SessionLink::resize(int rows, int columns)
{
    m_size = encodePacket(Session::Resize, encodeNumber(static_cast<std::uint32_t>(rows))
                                               + encodeNumber(static_cast<std::uint32_t>(columns)));
    if (m_open)
        write(m_size);
}

void SessionLink::hold(bool held)
{
    if (std::exchange(m_held, held) && !held)
        read();
}

void SessionLink::read()
try {
    if (!m_open && m_socket->canReadLine()) {
        const Reply reply = Reply::from(QJsonDocument::fromJson(m_socket->readLine()).object());
        if (!reply.ok())
            return end(0, reply.error);
        m_open = true;
        write(m_size);
        sendWaiting();
    }
    if (!m_open || m_held || m_socket->bytesAvailable() == 0)
        return;
    m_packets.feed(m_socket->readAll().toStdString());
    while (const auto packet = m_packets.nextPacket())
        take(*packet);
} catch (const Error& error) {
    end(0, sentence(error.what()));
}

void SessionLink::take(const Packet& packet)
{
    std::string_view payload = packet.payload;
    const QByteArray bytes = QByteArrayView{payload}.toByteArray();
    switch (static_cast<Session>(packet.type)) {
    case Session::Output:
    case Session::Errors:
        return emit output(bytes);
    case Session::InputTaken:
        m_unconfirmed -= takeNumber(payload);
        return sendWaiting();
    case Session::Notice:
        return emit noticed(sentence(QString::fromUtf8(bytes)));
    case Session::Exit:
        return end(static_cast<int>(takeNumber(payload)), {});
    case Session::Failure:
        return end(0, sentence(QString::fromUtf8(bytes)));
    default:
        return; // What waits is in the window already.
    }
}

void SessionLink::sendWaiting()
{
    constexpr auto most = static_cast<qsizetype>(maxInputPacketBytes) - 1;
    while (m_open && !m_waiting.isEmpty()
           && m_unconfirmed + most < static_cast<qsizetype>(inputWindowBytes)) {
        const QByteArray part = m_waiting.left(most);
        m_waiting.remove(0, part.size());
        m_unconfirmed += part.size();
        write(encodePacket(Session::Input, part.toStdString()));
    }
}

void SessionLink::write(const std::string& packet)
{
    if (!m_over && m_socket->state() == QLocalSocket::ConnectedState)
        m_socket->write(packet.data(), std::ssize(packet));
}

void SessionLink::end(int status, const QString& failure)
{
    if (!std::exchange(m_over, true))
        emit ended(status, failure);
}

} // namespace cordon::ui
