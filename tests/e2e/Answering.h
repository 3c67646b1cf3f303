#pragma once

#include "tests/e2e/Checks.h"

namespace cordon::test {

struct Answered : Outcome {
    QList<QJsonObject> prompts;

    [[nodiscard]] QStringList sentences() const
    {
        QStringList all;
        for (const QJsonObject& prompt : prompts)
            all.append(prompt["summary"].toString().remove("**"));
        return all;
    }
};

/// A sandbox that the tests of one program share, and a user who answers its prompts.
class Answering {
protected:
    /// Starts it as a container, if those run here.
    void share(const QString& policy)
    {
        m_policy = m_engine.policy(policy);
        if (containersRunHere())
            VERIFY_STATUS(
                m_engine.startSandbox(m_sandbox, {"--tier", "container", "--policy", m_policy}), 0);
    }

    /// A test whose name ends in "InAMicroVm" gets one in its place, and so comes last.
    void beginTest()
    {
        if (QByteArray{QTest::currentTestFunction()}.endsWith("InAMicroVm"))
            VERIFY_STATUS(m_engine.startSandbox(m_sandbox = "machine", {"--policy", m_policy}), 0);
        else if (!containersRunHere())
            QSKIP("The container tier cannot run here");
        for (const QJsonObject& event : m_engine.list({"audit", "list"}))
            m_lastEvent = std::max(m_lastEvent, event["seq"].toInteger());
    }

    /// Runs a script, and gives every prompt the same answer after `whileHeld` has run.
    Answered answering(
        const QString& answer, const QString& script,
        const std::function<void()>& whileHeld = [] {})
    {
        const auto process = m_engine.startShell(m_sandbox, script);
        QList<QJsonObject> prompts;
        const auto done = [&] {
            for (const QJsonObject& prompt : m_engine.list({"approvals"})) {
                whileHeld();
                prompts.append(prompt);
                m_engine.run({answer, prompt["id"].toString()});
            }
            return process->state() == QProcess::NotRunning;
        };
        return {waitUntil(done) ? finish(*process) : Outcome{}, prompts};
    }

    /// Those since this test began.
    [[nodiscard]] QList<QJsonObject> events(const QString& action) const
    {
        QList<QJsonObject> all = m_engine.events(m_sandbox, action);
        all.removeIf(
            [this](const QJsonObject& event) { return event["seq"].toInteger() <= m_lastEvent; });
        return all;
    }

    /// "approved success", for each.
    [[nodiscard]] QStringList results(const QString& action) const
    {
        QStringList all;
        for (const QJsonObject& event : events(action))
            all.append(event["approval_status"].toString() + ' '
                       + event["result"]["status"].toString());
        return all;
    }

    TestEngine m_engine;
    QString m_sandbox = "box";

private:
    QString m_policy;
    qint64 m_lastEvent = 0;
};

} // namespace cordon::test
