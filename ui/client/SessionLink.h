#pragma once

#include "engine/wire/Packet.h"

#include <QJsonObject>
#include <QObject>

class QLocalSocket;

namespace cordon::ui {

/// A command in a sandbox, on a connection of its own. It outlives the engine. Destroying it leaves
/// a joined command running, and ends one that it started.
class SessionLink final : public QObject {
    Q_OBJECT
public:
    /// `method` is session.attach or session.exec.
    SessionLink(const QString& socketPath, const QString& method, const QJsonObject& params,
                QObject* parent);
    ~SessionLink() override;

    /// False if too much input is waiting already; none of this is then sent.
    bool send(const QByteArray& input);
    void resize(int rows, int columns);
    /// While it is held, no output is read, and so the guest slows down.
    void hold(bool held);

signals:
    void output(const QByteArray& bytes);
    /// Inert words of Cordon's.
    void noticed(const QString& sentence);
    /// `failure` is a sentence, or empty if the command gave its `status`.
    void ended(int status, const QString& failure);

private:
    void read();
    void take(const Packet& packet);
    void sendWaiting();
    void write(const std::string& packet);
    void end(int status, const QString& failure);

    QLocalSocket* m_socket;
    MessageReader m_packets;
    QByteArray m_waiting;
    std::string m_size;
    qsizetype m_unconfirmed = 0;
    bool m_open = false;
    bool m_held = false;
    bool m_over = false;
};

} // namespace cordon::ui
