#pragma once

#include <QDateTime>
#include <QJsonObject>
#include <QObject>
#include <QPointer>

#include <functional>
#include <map>

class QLocalSocket;
class QThread;
class QTimer;

namespace cordon::ui {

struct Reply {
    QJsonObject result;
    /// A sentence, safe to show. Empty on success.
    QString error;

    [[nodiscard]] bool ok() const { return error.isEmpty(); }
    [[nodiscard]] static Reply from(const QJsonObject& message);
};

[[nodiscard]] QByteArray requestLine(qint64 id, const QString& method, const QJsonObject& params);

/// The window's connection to the engine's API. It never blocks, and returns by itself when a
/// lost engine does.
class EngineLink final : public QObject {
    Q_OBJECT
public:
    enum class State { Down, Starting, Up };
    /// Blocks until an engine listens, or throws. Runs on a thread of its own.
    using Starter = std::function<void()>;
    using Done = std::function<void(const Reply&)>;
    using Progress = std::function<void(const QString& step)>;

    EngineLink(QString socketPath, Starter starter);
    ~EngineLink() override;

    /// Connects, after starting the engine if none runs.
    void start();

    [[nodiscard]] State state() const { return m_state; }
    [[nodiscard]] bool isUp() const { return m_state == State::Up; }
    [[nodiscard]] bool awaitsAnswers() const { return !m_calls.empty(); }
    [[nodiscard]] const QString& socketPath() const { return m_socketPath; }
    /// When the engine last went away. Invalid if it never has.
    [[nodiscard]] const QDateTime& lostAt() const { return m_lostAt; }
    /// Why the last start() failed, or empty.
    [[nodiscard]] const QString& failure() const { return m_failure; }

    /// `done` runs exactly once, later, unless `context` is gone by then.
    void call(const QString& method, const QJsonObject& params, QObject* context, Done done,
              Progress progress = {});

signals:
    void stateChanged();
    /// Events flow from now on: the moment to list what happened before.
    void cameUp();
    void notified(const QString& method, const QJsonObject& params);

private:
    struct OpenCall {
        QPointer<QObject> context;
        Done done;
        Progress progress;
    };

    void dial();
    void greet();
    void lose();
    void read();
    void dispatch(const QJsonObject& message);
    void setState(State state);

    QString m_socketPath;
    Starter m_starter;
    QLocalSocket* m_socket;
    QTimer* m_redial;
    QTimer* m_readRest;
    QThread* m_starting = nullptr;
    State m_state = State::Down;
    QString m_failure;
    QDateTime m_lostAt;
    qint64 m_lastId = 0;
    std::map<qint64, OpenCall> m_calls;
};

} // namespace cordon::ui
