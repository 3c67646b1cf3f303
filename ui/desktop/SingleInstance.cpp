#include "ui/desktop/SingleInstance.h"

#include <QLocalSocket>

#include <stdexcept>

namespace cordon::ui {
namespace {

constexpr auto tokenVariable = "XDG_ACTIVATION_TOKEN";

} // namespace

SingleInstance::SingleInstance(const QString& folder)
    : m_socket{folder + "/window.sock"}, m_lock{folder + "/window.lock"}
{
    m_lock.setStaleLockTime(0);
    connect(&m_server, &QLocalServer::newConnection, this, [this] {
        QLocalSocket* other = m_server.nextPendingConnection();
        connect(other, &QLocalSocket::disconnected, this, [this, other] {
            // Wayland raises a window only for the token of the launcher that was clicked.
            if (const QByteArray token = other->read(1024).trimmed(); !token.isEmpty())
                qputenv(tokenVariable, token);
            other->deleteLater();
            emit woken();
        });
    });
}

bool SingleInstance::claim(bool wake)
{
    // The other may be just starting, or just ending.
    for (int attempt = 0; attempt < 50; ++attempt) {
        if (m_lock.tryLock(attempt == 0 ? 0 : 100)) {
            QLocalServer::removeServer(m_socket);
            m_server.listen(m_socket);
            return true;
        }
        if (!wake)
            return false;
        QLocalSocket other;
        other.connectToServer(m_socket);
        if (other.waitForConnected()) {
            other.write(qgetenv(tokenVariable) + '\n');
            other.waitForBytesWritten();
            return false;
        }
    }
    throw std::runtime_error{"another window is open, and does not answer"};
}

} // namespace cordon::ui
