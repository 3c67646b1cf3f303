#pragma once

#include <QJsonObject>
#include <QLocalServer>
#include <QLocalSocket>
#include <QPointer>
#include <QTemporaryDir>

namespace cordon::test {

/// The engine's API on a private socket, with no machine behind it. It runs on the test's thread.
class ScriptedEngine final : public QObject {
public:
    struct Call {
        QJsonValue id;
        QString method;
        QJsonObject params;
        QPointer<QLocalSocket> client;
    };

    ScriptedEngine();
    ~ScriptedEngine() override { stop(); }

    [[nodiscard]] QString socketPath() const { return m_folder.filePath("api.sock"); }
    void start();
    /// Drops its clients and forgets the pending approvals, as the engine does.
    void stop();

    /// Each takes what differs from a plain example, tells the clients, and returns the whole.
    QJsonObject putSandbox(const QString& name, const QJsonObject& members = {});
    QJsonObject putApproval(const QString& id, const QJsonObject& members = {});
    QJsonObject record(const QString& sandbox, const QString& action, const QString& target,
                       const QJsonObject& members = {});

    /// From now on, the test answers this method itself.
    void hold(const QString& method) { m_held.append(method); }
    void answer(const Call& call, const QJsonObject& result);
    void refuse(const Call& call, const QString& message);
    void reportProgress(const Call& call, const QString& step);

    [[nodiscard]] QList<Call> calls(const QString& method) const;

private:
    void accept();
    void tellAll(const QString& method, const QJsonObject& params);
    [[nodiscard]] QJsonObject resultOf(const Call& call);
    [[nodiscard]] QJsonObject listEvents(const QJsonObject& query) const;
    [[nodiscard]] QJsonObject activity(const QJsonObject& query) const;

    QTemporaryDir m_folder;
    QLocalServer m_server;
    QStringList m_held;
    QList<Call> m_calls;
    QList<QJsonObject> m_sandboxes;
    QList<QJsonObject> m_approvals;
    QList<QJsonObject> m_events;
};

/// An API time, this far from now.
[[nodiscard]] QString inSeconds(qint64 seconds);
/// An approval's members for a request about files.
[[nodiscard]] QJsonObject aboutFiles(const QString& action, const QString& name,
                                     const QString& reason, const QString& diff = {});
/// An approval's members for a sensitive action.
[[nodiscard]] QJsonObject aboutAction(const QString& action, const QString& name,
                                      const QString& summary, const QString& detail,
                                      const QString& danger = {});
/// An event's members for a request that was answered.
[[nodiscard]] QJsonObject request(const QString& method, int status = 200);
/// An event's members for a refusal of this kind.
[[nodiscard]] QJsonObject violation(const QString& kind, const QString& reason,
                                    const QJsonObject& inputParams = {});

} // namespace cordon::test
