#pragma once

#include "tests/e2e/Machines.h"
#include "tests/support/TestServer.h"

namespace cordon::test {

/// Many sandboxes, each with a workspace of its own, whose files and requests bear its name.
class Crowd {
public:
    explicit Crowd(QString tier) : m_tier{std::move(tier)} {}

    /// Starts those that are missing, all at once. Returns what they said.
    QByteArray growTo(int size)
    {
        std::vector<std::unique_ptr<QProcess>> starts;
        for (; m_size < size; ++m_size) {
            const QString name = nameOf(m_size);
            QDir{}.mkpath(engine.path(name));
            starts.push_back(
                engine.start({"run", "--detach", "--name", name, "--tier", m_tier, "--workspace",
                              engine.path(name), "--policy", m_policy, "--", "sleep", "infinity"}));
        }
        return finishAll(starts);
    }

    /// In each, so many steps of a new file and a request.
    void startWork(int steps, const QString& pause = "0")
    {
        const QString script = QString{"for step in $(seq %1 %2); do "
                                       "echo x > $CORDON_SANDBOX-$step; sleep %3; "
                                       "curl -sSf -o /dev/null crowd.test/$CORDON_SANDBOX-$step "
                                       "|| exit; done"}
                                   .arg(m_nextStep)
                                   .arg(m_nextStep + steps - 1)
                                   .arg(pause);
        for (int index = 0; index < m_size; ++index) {
            m_work.push_back(engine.startShell(nameOf(index), script));
            for (int step = m_nextStep; step < m_nextStep + steps; ++step)
                m_expected << nameOf(index) + '-' + QString::number(step);
        }
        m_nextStep += steps;
    }

    [[nodiscard]] bool works() const
    {
        return std::ranges::any_of(
            m_work, [](const auto& each) { return each->state() != QProcess::NotRunning; });
    }

    void finishWork() { finishAll(std::exchange(m_work, {})); }

    /// Requires an event of each kind for each step, under the name of the sandbox that took it.
    void checkTheLog() const
    {
        QMap<QString, QStringList> logged;
        for (const QJsonObject& event : engine.list({"audit", "list"})) {
            const QString step = event["resource"]["name"].toString().section('/', -1);
            if (!step.startsWith("member") || event["resource"]["type"] == "sandbox")
                continue;
            QCOMPARE(event["sandbox_info"]["name"], step.section('-', 0, 0));
            logged[event["action"].toString()] << step;
        }
        QStringList expected = m_expected;
        expected.sort();
        // A guest that is slow between making a file and filling it causes two.
        logged["file.write"].removeDuplicates();
        for (const char* action : {"file.write", "http.request"}) {
            logged[action].sort();
            QCOMPARE(logged[action], expected);
        }
        QCOMPARE(server.requests().size(), expected.size());
        VERIFY_STATUS(engine.run({"audit", "verify"}), 0);
    }

    [[nodiscard]] static QString nameOf(int index) { return "member" + QString::number(index); }

    TestServer server;
    /// No rule allows it.
    TestServer asked;
    TestEngine engine;

private:
    static QByteArray finishAll(const std::vector<std::unique_ptr<QProcess>>& processes)
    {
        QByteArray said;
        for (const auto& process : processes) {
            const Outcome outcome = finish(*process);
            if (outcome.status != 0)
                QTest::qFail(outcome.all().constData(), __FILE__, __LINE__);
            said += outcome.err;
        }
        return said;
    }

    QString m_tier;
    QString m_policy = engine.policy("[network]\nallow = ['crowd.test']\n[network.routes]\n"
                                     + server.route("crowd.test") + asked.route("asked.test"));
    int m_size = 0;
    int m_nextStep = 1;
    QStringList m_expected;
    std::vector<std::unique_ptr<QProcess>> m_work;
};

} // namespace cordon::test
