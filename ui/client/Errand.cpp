#include "ui/client/Errand.h"

#include "ui/client/Records.h"

#include <QJsonDocument>
#include <QLocalSocket>
#include <QTimer>

#include <utility>

namespace cordon::ui {

void Errand::start(const QString& method, const QJsonObject& params, const EngineLink::Done& done,
                   const EngineLink::Progress& progress)
{
    cancel();
    auto* socket = m_socket = new QLocalSocket;
    const auto finish = [this, done](const Reply& reply) {
        cancel();
        done(reply);
    };
    QObject::connect(socket, &QLocalSocket::connected, socket,
                     [=] { socket->write(requestLine(1, method, params)); });
    QObject::connect(socket, &QLocalSocket::errorOccurred, socket, [finish] {
        finish({.error = EngineLink::tr("The engine stopped before it answered.")});
    });
    QObject::connect(socket, &QLocalSocket::readyRead, socket, [=] {
        while (socket->canReadLine()) {
            const QJsonObject message = QJsonDocument::fromJson(socket->readLine()).object();
            if (!message.contains("method"))
                return finish(Reply::from(message));
            if (progress && message["method"] == "progress")
                progress(inert(message["params"]["step"].toString()));
        }
    });
    auto* soon = new QTimer{socket};
    soon->setSingleShot(true);
    soon->callOnTimeout(socket,
                        [socket, path = m_link.socketPath()] { socket->connectToServer(path); });
    soon->start(0);
}

void Errand::cancel()
{
    if (QLocalSocket* socket = std::exchange(m_socket, nullptr)) {
        socket->findChild<QTimer*>()->stop();
        socket->disconnect(socket);
        socket->abort();
        socket->deleteLater();
    }
}

} // namespace cordon::ui
