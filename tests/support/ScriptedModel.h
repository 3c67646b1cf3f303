#pragma once

#include <QList>
#include <QMutex>
#include <QStringList>
#include <QThread>

class QJsonObject;
class QTcpSocket;

namespace cordon {

/// A model on loopback that has the real Claude Code or Codex run shell commands in turn, and then
/// say a sentence. It serves on its own thread, so a test may block, and has no deadlines. Its
/// place in the script comes from the conversation that the agent sends, so retries do no harm.
class ScriptedModel {
public:
    struct Result {
        QString output;
        bool failed = false;
    };

    /// Throws if it cannot listen. Needs a QCoreApplication.
    ScriptedModel(QStringList commands, QString finalSentence);
    ScriptedModel(const ScriptedModel&) = delete;
    ScriptedModel& operator=(const ScriptedModel&) = delete;
    ~ScriptedModel();

    [[nodiscard]] quint16 port() const { return m_port; }
    /// One for each command that has ended, in order.
    [[nodiscard]] QList<Result> results() const;
    /// "METHOD target" of every request so far, for a failed test to print.
    [[nodiscard]] QStringList requests() const;

    /// "NAME=value" entries that point "claude" or "codex" at `baseUrl`, such as http://model.test.
    [[nodiscard]] static QStringList environment(const QString& agent, const QString& baseUrl);
    /// What follows the agent's name for an unattended run that prints the final sentence. Both
    /// agents read standard input to its end first, so close it.
    [[nodiscard]] static QStringList arguments(const QString& agent, const QString& baseUrl);

private:
    void serve(QTcpSocket& socket);
    [[nodiscard]] QByteArray respond(const QString& request, const QJsonObject& body);
    [[nodiscard]] QByteArray answerMessages(const QJsonObject& request);
    [[nodiscard]] QByteArray answerResponses(const QJsonObject& request);
    void record(const QList<Result>& results);

    const QStringList m_commands;
    const QString m_finalSentence;
    quint16 m_port = 0;
    mutable QMutex m_mutex;
    QList<Result> m_results;
    QStringList m_requests;
    QThread m_thread;
};

} // namespace cordon
