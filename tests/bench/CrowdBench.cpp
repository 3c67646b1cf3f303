// Run by tests/bench/crowd, which says what is measured.

#include "tests/e2e/Crowd.h"

#include <QElapsedTimer>
#include <QJsonArray>

#include <unistd.h>

using namespace cordon::test;

namespace {

QByteArray procFile(int pid, const char* name)
{
    return readFile(QString{"/proc/%1/%2"}.arg(pid).arg(name));
}

/// Each sandbox's warden, and with `guests` its QEMU or its container's own processes.
QList<int> processesOf(const TestEngine& engine, bool guests)
{
    QList<int> found = guests ? machinesIn(engine.home()) : QList<int>{};
    for (const QFileInfo& folder :
         QDir{engine.home() + "/data/sandboxes"}.entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        const QJsonObject record =
            QJsonDocument::fromJson(readFile(folder.filePath() + "/sandbox.json")).object();
        found << record["warden"]["pid"].toInt();
        for (const auto& process : guests ? record["guest_processes"].toArray() : QJsonArray{})
            found << process.toObject().value("pid").toInt();
    }
    return found;
}

double mebibytesOf(const QList<int>& processes)
{
    double total = 0;
    for (const int pid : processes)
        total += procFile(pid, "smaps_rollup").simplified().split(' ').value(10).toDouble() / 1024;
    return total;
}

double processorMsOf(const QList<int>& processes)
{
    double ticks = 0;
    for (const int pid : processes) {
        const QByteArrayList fields = procFile(pid, "stat").split(' ');
        ticks += fields.value(13).toDouble() + fields.value(14).toDouble();
    }
    return ticks * 1000 / static_cast<double>(sysconf(_SC_CLK_TCK));
}

QString spreadOf(QList<qint64> times)
{
    std::ranges::sort(times);
    return QString{"%1 ms (worst %2)"}
        .arg(times.value(times.size() / 2))
        .arg(times.value(times.size() - 1));
}

/// From the command that approves to the server's getting the request, while the others work.
QString timeApprovals(Crowd& crowd)
{
    constexpr int approvals = 7;
    QList<qint64> listed;
    QList<qint64> passed;
    for (int round = 0; round < approvals && crowd.works(); ++round) {
        const auto request = crowd.engine.startShell(Crowd::nameOf(0), "curl -sSf asked.test");
        const QString id = crowd.engine.awaitApproval().value("id").toString();
        QElapsedTimer clock;
        clock.start();
        std::ignore = crowd.engine.list({"approvals"});
        listed << clock.restart();
        const int before = crowd.asked.connections();
        const auto approval = crowd.engine.start({"approve", id, "--scope", "once"});
        while (crowd.asked.connections() == before && !clock.hasExpired(patienceMs))
            QTest::qWait(1);
        passed << clock.elapsed();
        finish(*approval);
        finish(*request);
    }
    return QString{"%1 approvals listed in %2, passed in %3"}
        .arg(passed.size())
        .arg(spreadOf(listed), spreadOf(passed));
}

} // namespace

class CrowdBench : public QObject {
    Q_OBJECT
private slots:
    void grows_data()
    {
        QTest::addColumn<QList<int>>("sizes");
        QTest::addColumn<int>("steps");
        QTest::newRow("container") << QList{10, 30, 100} << 40;
        QTest::newRow("microvm") << QList{10, 20, 30} << 15;
    }

    void grows()
    {
        QFETCH(QList<int>, sizes);
        QFETCH(int, steps);
        Crowd crowd{QTest::currentDataTag()};
        for (const int size : sizes) {
            crowd.growTo(size);
            const int daemon = crowd.engine.list({"engine", "status"}).value(0)["pid"].toInt();
            const QList<int> host = processesOf(crowd.engine, false) << daemon;
            const double before = processorMsOf(host);
            crowd.startWork(steps, "0.2");
            const QString approvals = timeApprovals(crowd);
            crowd.finishWork();
            qInfo("%3d: %.1f MiB each, and the daemon %.0f MiB; %.1f ms of the host's a step; %s",
                  size, mebibytesOf(processesOf(crowd.engine, true)) / size, mebibytesOf({daemon}),
                  (processorMsOf(host) - before) / size / steps, qPrintable(approvals));
        }
        crowd.checkTheLog();
    }
};

QTEST_GUILESS_MAIN(CrowdBench)
#include "CrowdBench.moc"
