// Run after run leaves the engine as it was. tests/soak-runs does many more.

#include "tests/e2e/Daemon.h"
#include "tests/e2e/Machines.h"
#include "tests/support/TestServer.h"

#include <QDirIterator>

using namespace cordon::test;

namespace {

struct Footprint {
    qint64 memoryKib = 0;
    qint64 descriptors = 0;
    qint64 threads = 0;
    qint64 processes = 0;
    /// Apart from the log and the undo data, which are meant to last.
    qint64 files = 0;
    qint64 bytes = 0;
    qint64 logBytes = 0;
    qint64 undoBytes = 0;

    explicit Footprint(const TestEngine& engine)
    {
        const QByteArray daemon = QByteArray::number(statusOf(engine)["pid"].toInt());
        memoryKib = statusFigure(daemon, "RssAnon");
        threads = statusFigure(daemon, "Threads");
        descriptors =
            QDir{"/proc/" + daemon + "/fd"}.entryList(QDir::AllEntries | QDir::System).size();
        for (const QString& entry : QDir{"/proc"}.entryList({"[0-9]*"}, QDir::Dirs))
            processes += statusFigure(entry.toUtf8(), "PPid") == daemon.toInt() ? 1 : 0;
        processes += machinesIn(engine.home()).size();
        const auto all = QDir::AllEntries | QDir::System | QDir::Hidden | QDir::NoDotAndDotDot;
        for (QDirIterator walk{engine.home(), all, QDirIterator::Subdirectories}; walk.hasNext();) {
            const QFileInfo file = walk.nextFileInfo();
            const qint64 size = file.isFile() ? file.size() : 0;
            if (file.filePath().contains("/data/audit/")) {
                logBytes += file.fileName() == "log.db" ? size : 0;
            } else if (file.filePath().contains("/data/undo/")) {
                undoBytes += size;
            } else {
                ++files;
                bytes += size;
            }
        }
    }

    [[nodiscard]] QByteArray text() const
    {
        return QString{"%1 KiB, %2 descriptors, %3 threads, %4 processes, %5 files of %6 bytes; "
                       "log %7 bytes, undo %8 bytes"}
            .arg(memoryKib)
            .arg(descriptors)
            .arg(threads)
            .arg(processes)
            .arg(files)
            .arg(bytes)
            .arg(logBytes)
            .arg(undoBytes)
            .toUtf8();
    }
};

} // namespace

class SoakTest : public QObject {
    Q_OBJECT

    TestServer m_server;
    /// One for both tiers. The first half of the containers fills what is bounded: the memory of
    /// the last 256 sandboxes, SQLite's cache, and the allocator's arenas.
    TestEngine m_engine;

private slots:
    void runsLeaveNoGrowth_data()
    {
        QTest::addColumn<int>("runs");
        QTest::newRow("container") << qEnvironmentVariable("CORDON_CONTAINER_RUNS", "40").toInt();
        QTest::newRow("microvm") << qEnvironmentVariable("CORDON_MICROVM_RUNS", "4").toInt();
    }

    void runsLeaveNoGrowth()
    {
        QFETCH(int, runs);
        const QString tier = QTest::currentDataTag();
        if (tier == "container" && !containersRunHere())
            QSKIP("This user cannot open /dev/fuse and /dev/net/tun.");
        TestEngine& engine = m_engine;
        const qsizetype before = m_server.requests().size();
        const QString policy = engine.policy(
            "[network]\nallow = ['api.test']\ndeny = ['denied.test']\n[network.routes]\n"
            + m_server.route("api.test"));
        const QString script =
            "curl -s api.test denied.test > fetched; ! echo x > .git/hooks/pre-commit";
        QList<Footprint> prints;
        for (int done = 1; done <= runs; ++done) {
            VERIFY_STATUS(
                engine.run({"run", "--tier", tier, "--policy", policy, "--", "sh", "-c", script}),
                0);
            if (done % std::max(runs / 4, 1) != 0)
                continue;
            QVERIFY(waitUntil([&] { return QDir{engine.home() + "/data/sandboxes"}.isEmpty(); }));
            QTest::qWait(500); // For the last connections to close.
            qInfo("after %d: %s", done, prints.emplace_back(engine).text().constData());
        }
        QCOMPARE(m_server.requests().size(), before + runs);
        const Footprint& half = prints.at((prints.size() - 1) / 2);
        const Footprint& last = prints.last();
        QVERIFY(last.memoryKib <= half.memoryKib + 2048);
        QVERIFY(last.descriptors <= half.descriptors);
        QVERIFY(last.threads <= half.threads + 2);
        QCOMPARE(last.processes, 0);
        QVERIFY(last.files <= half.files + 1);
        QVERIFY(last.bytes <= half.bytes + 128);
        VERIFY_STATUS(engine.run({"audit", "verify"}), 0);
    }
};

QTEST_GUILESS_MAIN(SoakTest)
#include "SoakTest.moc"
