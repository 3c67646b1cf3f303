// The workspace behaves as a local disk does, in one real guest of each tier.

#include "tests/e2e/Checks.h"

#include <QDir>

#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace cordon::test;

namespace {

/// Empty if there is none.
QByteArray firstDifference(const QByteArray& expected, const QByteArray& actual)
{
    if (expected == actual)
        return {};
    const QByteArrayList left = expected.split('\n');
    const QByteArrayList right = actual.split('\n');
    const qsizetype line = std::ranges::mismatch(left, right).in1 - left.begin();
    return "line " + QByteArray::number(line + 1) + "\nexpected: " + left.value(line)
           + "\nactual:   " + right.value(line);
}

qint64 bytesOnDisk(const QString& path)
{
    struct stat status{};
    return stat(qPrintable(path), &status) == 0 ? status.st_blocks * 512 : -1;
}

/// Unlike awaitOutput(), it consumes what was printed, and gives up soon.
bool hears(QProcess& watcher, const QByteArrayList& lines)
{
    QByteArray heard;
    const bool all = waitUntil(
        [&] {
            heard += watcher.readAll();
            return std::ranges::all_of(
                lines, [&](const auto& line) { return heard.contains(line + '\n'); });
        },
        30'000);
    if (!all)
        qInfo().noquote() << "Heard only:\n" << heard.right(1000) << watcher.readAllStandardError();
    return all;
}

} // namespace

class FaithfulTest : public QObject {
    Q_OBJECT

    TestEngine m_engine;
    QString m_tier;
    std::unique_ptr<QProcess> m_watcher;

    /// Each tier has a folder of its own in the workspace, where both kinds of script start.
    Outcome guest(const QString& script) { return finish(*startGuest(script)); }
    std::unique_ptr<QProcess> startGuest(const QString& script)
    {
        return m_engine.startShell(m_tier, "set -e; cd " + m_tier + "; " + script);
    }
    Outcome host(const QString& script)
    {
        return m_engine.runProgram("bash", {"-ec", "cd " + m_tier + "; " + script});
    }
    [[nodiscard]] QString file(const QString& name) const
    {
        return m_engine.workspace(m_tier + '/' + name);
    }
    [[nodiscard]] QString driver() const { return m_engine.path("tools/FileDriver"); }

    qsizetype fileEvents()
    {
        return std::ranges::count_if(m_engine.events(m_tier), [](const QJsonObject& event) {
            return event["action"].toString().startsWith("file.");
        });
    }

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("tier");
        QTest::newRow("microvm") << "microvm";
        QTest::newRow("container") << "container";
    }

    void initTestCase()
    {
        QVERIFY(QDir{}.mkpath(m_engine.path("tools")));
        QVERIFY(QFile::copy(FILE_DRIVER, driver()));
    }

    void init()
    {
        QFETCH_GLOBAL(QString, tier);
        if (tier == "container" && !containersRunHere())
            QSKIP("This user cannot open /dev/fuse and /dev/net/tun.");
        m_tier = tier;
        if (QDir{m_engine.workspace()}.mkdir(tier))
            VERIFY_STATUS(
                m_engine.startSandbox(tier, {"--tier", tier, "--on-ask", "deny", "--mount",
                                             m_engine.path("tools") + ":/tools"}),
                0);
    }

    void cleanup()
    {
        if (const auto watcher = std::move(m_watcher)) {
            watcher->terminate();
            finish(*watcher);
        }
    }

    // Qt cannot remove every name that the driver makes.
    void cleanupTestCase() { m_engine.runProgram("sh", {"-c", "chmod -R u+w .; rm -rf ./*"}); }

    void randomWorkMatchesALocalDisk_data()
    {
        QTest::addColumn<int>("seed");
        const int seeds = std::max(3, qEnvironmentVariableIntValue("CORDON_TEST_SEEDS"));
        for (int seed = 1; seed <= seeds; ++seed)
            QTest::addRow("seed %d", seed) << seed;
    }

    void randomWorkMatchesALocalDisk()
    {
        QFETCH(int, seed);
        const QString folder = QString{"random-%1"}.arg(seed);
        const QString script =
            "/tools/FileDriver random %1 %2 1500; echo tree; /tools/FileDriver tree %1";
        const Outcome local = guest(script.arg("/tmp/" + folder).arg(seed));
        const Outcome gated = guest(script.arg(folder).arg(seed));
        const Outcome onHost = host(driver() + " tree " + folder);
        VERIFY_STATUS(local, 0);
        QVERIFY(local.out.count("-> ok") > 200);
        QByteArray difference = firstDifference(local.out, gated.out);
        QVERIFY2(difference.isEmpty(), difference + gated.err);
        difference = firstDifference(local.out.mid(local.out.indexOf("\ntree\n") + 6), onHost.out);
        QVERIFY2(difference.isEmpty(), "on the host, " + difference);
    }

    void aSparseFileReachesPastFourGibibytes()
    {
        VERIFY_STATUS(guest("printf far | dd of=large bs=1 seek=5G status=none"), 0);
        QCOMPARE(QFileInfo{file("large")}.size(), (5LL << 30) + 3);
        QVERIFY(bytesOnDisk(file("large")) < 1 << 20);
        VERIFY_STATUS(host("printf ther >> large"), 0);
        QVERIFY(waitUntil([&] { return guest("tail -c 7 large").out == "farther"; }, 30'000));
        VERIFY_STATUS(guest("cp large copy; truncate -s 4294967297 large"), 0);
        QCOMPARE(host("tail -c 7 copy").out, "farther");
        QVERIFY(bytesOnDisk(file("copy")) < 1 << 20);
        QCOMPARE(QFileInfo{file("large")}.size(), (4LL << 30) + 1);
        VERIFY_STATUS(guest("rm large copy"), 0);
    }

    void modesAndTimesAgreeOnBothSides()
    {
        VERIFY_STATUS(host("echo 'echo old' > run.sh; chmod 755 run.sh"), 0);
        QCOMPARE(guest("sed -i s/old/new/ run.sh; ./run.sh").out, "new\n");
        QCOMPARE(host("stat -c %a run.sh").out, "755\n");
        const QString show = "stat -c '%a %.9Y' run.sh";
        QCOMPARE(guest("chmod 640 run.sh; touch -d @1000000000.123456789 run.sh; " + show).out,
                 "640 1000000000.123456789\n");
        QCOMPARE(host(show).out, "640 1000000000.123456789\n");
        VERIFY_STATUS(host("chmod 711 run.sh; touch -d @86400 run.sh"), 0);
        QCOMPARE(guest(show).out, "711 86400.000000000\n");
    }

    void hardLinksAreOneFile()
    {
        VERIFY_STATUS(guest("echo one > first; ln first second"), 0);
        VERIFY_STATUS(guest("flock first flock --nonblock --conflict-exit-code 7 second true"), 7);
        VERIFY_STATUS(guest("exec 3>> first; rm first; echo two >&3; chmod 600 /dev/fd/3"), 0);
        QCOMPARE(host("cat second; stat -c '%a %h' second").out, "one\ntwo\n600 1\n");
    }

    void anOpenFileOutlivesItsName()
    {
        VERIFY_STATUS(host("echo old | tee removed replaced; cp /bin/bash program"), 0);
        QCOMPARE(guest("exec 3<> removed; rm removed; echo new >&3; cat /dev/fd/3").out, "new\n");
        const auto reader =
            startGuest("./program -c 'exec 3< replaced; echo open; until [ -e go ]; "
                       "do sleep 0.1; done; cat <&3; cat replaced; echo runs'");
        QVERIFY(awaitOutput(*reader, "open"));
        VERIFY_STATUS(host("echo newer > draft; mv draft replaced; rm program; touch go"), 0);
        QCOMPARE(finish(*reader).all(), "status 0\nopen\nold\nnewer\nruns\n");
    }

    void whatIsOpenFollowsTheHostsRenames()
    {
        VERIFY_STATUS(host("mkdir here; echo old | tee log here/file"), 0);
        const auto writer = startGuest("exec 3>> log; top=$PWD; cd here; echo open; until [ -e "
                                       "$top/rotated ]; do sleep 0.1; done; "
                                       "echo new >&3; cat file; touch made; ls; cat ../log.1");
        QVERIFY(awaitOutput(*writer, "open"));
        VERIFY_STATUS(host("mv log log.1; mv here there; touch rotated"), 0);
        QCOMPARE(finish(*writer).all(), "status 0\nopen\nold\nfile\nmade\nold\nnew\n");
        QCOMPARE(host("cat log.1; ls there").out, "old\nnew\nfile\nmade\n");
        QCOMPARE(guest("test ! -e here; test ! -e log; ls there").out, "file\nmade\n");
    }

    void editsThatRaiseNoPlainEventAreSeen()
    {
        VERIFY_STATUS(host("echo aaaa | tee linked mapped; ln linked " + m_engine.path(m_tier)), 0);
        QCOMPARE(guest("cat linked mapped").out, "aaaa\naaaa\n");
        writeFile(m_engine.path(m_tier), "bbbb\n");
        {
            QFile mapped{file("mapped")};
            QVERIFY(mapped.open(QFile::ReadWrite));
            std::ranges::fill_n(mapped.map(0, 4), 4, 'c');
        }
        QCOMPARE(guest("cat linked mapped").out, "bbbb\ncccc\n");
    }

    void theHostCanRunWhatTheGuestHasClosed()
    {
        m_watcher = startGuest("cp /bin/true built; echo closed; sleep 600");
        QVERIFY(awaitOutput(*m_watcher, "closed"));
        QVERIFY(waitUntil([&] { return host("./built").status == 0; }, 20'000));
    }

    void aFullDiskSaysSoAndRecovers()
    {
        const QString small = m_engine.path("small-" + m_tier);
        QVERIFY(QDir{}.mkpath(small));
        if (mount("tmpfs", qPrintable(small), "tmpfs", 0, "size=1m,mode=755") != 0)
            QSKIP("This user cannot mount a small disk.");
        const auto unmount = qScopeGuard([&] { umount2(qPrintable(small), MNT_DETACH); });
        const Outcome filled = m_engine.run(
            {"run", "--tier", m_tier, "--workspace", small, "--", "sh", "-c",
             "head -c 2M /dev/zero > big; stat -f -c 'free %a' .; rm big; echo fits > after"});
        VERIFY_STATUS(filled, 0);
        VERIFY_SAYS(filled, "No space left on device");
        VERIFY_SAYS(filled, "free 0");
        QCOMPARE(readFile(small + "/after"), "fits\n");
    }

    void theHostsEditsFireWatchers()
    {
        VERIFY_STATUS(host("mkdir w; echo one > w/file"), 0);
        const qsizetype recorded = fileEvents();
        m_watcher = startGuest("exec /tools/FileDriver watch w w/file");
        QVERIFY(awaitOutput(*m_watcher, "ready"));

        VERIFY_STATUS(host("echo two >> w/file; touch -d @86400 w/file"), 0);
        QVERIFY(hears(*m_watcher, {"modify w:file", "close w:file", "modify w/file:"}));
        QCOMPARE(guest("cat w/file; stat -c %Y w/file").out, "one\ntwo\n86400\n");
        QCOMPARE(host("stat -c %Y w/file").out, "86400\n");

        VERIFY_STATUS(host("echo saved > draft; mv draft w/file"), 0);
        QVERIFY(hears(*m_watcher, {"create w:file", "modify w:file", "gone w/file:"}));
        VERIFY_STATUS(host("mkdir w/folder; echo new > w/new"), 0);
        QVERIFY(hears(*m_watcher, {"create w:folder", "create w:new"}));
        QCOMPARE(guest("cat w/file w/new; ls -A w/folder").out, "saved\nnew\n");

        VERIFY_STATUS(host("rm -r w/folder w/new"), 0);
        QVERIFY(hears(*m_watcher, {"delete w:folder", "delete w:new"}));
        QCOMPARE(guest("test ! -e w/new; ls -A w").out, "file\n");
        QCOMPARE(host("ls -A w; cat w/file").out, "file\nsaved\n");
        QCOMPARE(fileEvents(), recorded);
    }

    void aSaveByRenameIsHeardWithinASecond()
    {
        VERIFY_STATUS(host("mkdir quick"), 0);
        m_watcher = startGuest("exec /tools/FileDriver watch quick");
        QVERIFY(awaitOutput(*m_watcher, "ready"));
        std::array<qint64, 5> delaysMs{};
        for (QByteArray name = "file"; qint64 & delay : delaysMs) {
            writeFile(file("draft"), name += '+');
            QElapsedTimer timer;
            timer.start();
            QVERIFY(QFile::rename(file("draft"), file("quick/" + name)));
            QVERIFY(hears(*m_watcher, {"create quick:" + name}));
            delay = timer.elapsed();
        }
        // The median, since a busy machine can stall any one.
        std::ranges::sort(delaysMs);
        QVERIFY2(delaysMs[2] < 1000, QByteArray::number(delaysMs[2]));
    }

    void theHostsEditsFireNodesWatchers()
    {
        VERIFY_STATUS(host("mkdir -p n/deep; echo one > n/file; echo one > n/deep/file"), 0);
        // Before version 20, Node on Linux watches no tree by itself; libraries watch each folder.
        m_watcher = startGuest(R"(exec node -e '
            const fs = require("fs");
            const report = (label) => (kind, name) => console.log(label, name);
            fs.watch("n/file", report("file"));
            if (parseInt(process.versions.node) >= 20)
                fs.watch("n", {recursive: true}, report("tree"));
            else
                fs.watch("n/deep", (kind, name) => console.log("tree", "deep/" + name));
            console.log("ready");')");
        QVERIFY(awaitOutput(*m_watcher, "ready"));
        VERIFY_STATUS(host("echo two > n/file; echo two > n/deep/file"), 0);
        QVERIFY(hears(*m_watcher, {"file file", "tree deep/file"}));
        VERIFY_STATUS(host("sed -i s/two/three/ n/file; echo new > n/deep/new"), 0);
        QVERIFY(hears(*m_watcher, {"file file", "tree deep/new"}));
    }

    void aStormOnTheHostLeavesBothSidesTrue()
    {
        VERIFY_STATUS(host("mkdir s"), 0);
        const qsizetype recorded = fileEvents();
        m_watcher = startGuest("exec /tools/FileDriver watch s");
        QVERIFY(awaitOutput(*m_watcher, "ready"));
        const auto reader =
            startGuest("until [ -e s/end ]; do cat s/[a-e] s/*/* > /dev/null 2>&1 || true; done");
        VERIFY_STATUS(host(driver() + " random s 7 3000"), 0);
        VERIFY_STATUS(host("touch s/end"), 0);
        const QByteArray left = host(driver() + " tree s").out;
        QVERIFY(hears(*m_watcher, {"create s:end"}));
        VERIFY_STATUS(finish(*reader), 0);
        QCOMPARE(firstDifference(left, host(driver() + " tree s").out), "");
        QCOMPARE(firstDifference(left, guest("/tools/FileDriver tree s").out), "");
        QCOMPARE(fileEvents(), recorded);
    }

    void theSandboxsDiskGivesSpaceBack()
    {
        const auto used = [this] {
            return host("du -sm " + m_engine.home() + "/data | cut -f1").out.trimmed().toInt();
        };
        const int before = used();
        VERIFY_STATUS(guest("dd if=/dev/zero of=/tmp/large bs=1M count=800 conv=fsync"), 0);
        QVERIFY(used() > before + 700);
        VERIFY_STATUS(guest("rm /tmp/large; sync /tmp"), 0);
        QVERIFY(waitUntil([&] { return used() < before + 100; }));
    }

    void manyFoldersExhaustNothing()
    {
        // More than the gate watches, and than it may have open.
        constexpr int folders = 17'000;
        for (int number = 0; number < folders; ++number)
            QVERIFY(QDir{}.mkpath(file(QString{"many/%1/%2"}.arg(number / 500).arg(number))));
        QCOMPARE(guest("ls -lU many/* | grep -c ^d").out.trimmed().toInt(), folders);
        const QString last = QString{"many/%1/%2/file"}.arg((folders - 1) / 500).arg(folders - 1);
        VERIFY_STATUS(guest("test ! -e " + last), 0);
        writeFile(file(last), "seen\n");
        QCOMPARE(guest("cat " + last).out, "seen\n");
        VERIFY_STATUS(host("rm -r many"), 0);
    }
};

QTEST_GUILESS_MAIN(FaithfulTest)
#include "FaithfulTest.moc"
