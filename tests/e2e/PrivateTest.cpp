// Private folders lie on the guest's own disk, and still behave as folders of the workspace.

#include "tests/e2e/Checks.h"

using namespace cordon::test;

class PrivateTest : public QObject {
    Q_OBJECT
private slots:
    void theyAreFoldersOfTheGuestsDisk_data()
    {
        QTest::addColumn<QString>("tier");
        QTest::newRow("microvm") << "microvm";
        QTest::newRow("container") << "container";
    }

    void theyAreFoldersOfTheGuestsDisk()
    {
        QFETCH(QString, tier);
        if (tier == "container" && !containersRunHere())
            QSKIP("This user cannot open /dev/fuse and /dev/net/tun.");
        TestEngine engine;
        writeFile(engine.workspace("node_modules/hosts"), "host\n");
        const QString policy = engine.policy("[files]\nprivate = ['node_modules', '/target']");
        VERIFY_STATUS(engine.startSandbox("box", {"--tier", tier, "--keep", "--policy", policy}),
                      0);
        const auto guest = [&](const QString& script) {
            const Outcome outcome = engine.shell(
                "box",
                "set -e; onDisk() { [ $(stat -c %d $1) = $(stat -c %d /tmp) ]; }; " + script);
            return outcome.status == 0 ? outcome.out : outcome.all();
        };

        QCOMPARE(
            guest("test ! -e node_modules; mkdir -p node_modules/a app/node_modules/ app/target; "
                  "echo one > app/node_modules/x; onDisk node_modules; onDisk app/node_modules; "
                  "onDisk app/target || cat /workspace/app/node_modules/x"),
            "one\n");
        QCOMPARE(guest("rmdir node_modules 2>&1 | grep -o 'not empty'; rm -r node_modules; "
                       "test ! -e node_modules; mkdir /workspace/node_modules; ls -A node_modules"),
                 "not empty\n");
        // As Cargo makes its folder, with no second try.
        QCOMPARE(
            guest("mkdir draft; echo tag > draft/tag; perl -e 'rename qw(draft target) or die'; "
                  "onDisk target; test -O target/tag; test ! -e draft; mv target out; cat out/tag"),
            "tag\n");
        QCOMPARE(guest("mv app moved; cat moved/node_modules/x"), "one\n");

        // The guest's kernel drops what is mounted in a folder that the host has replaced.
        VERIFY_STATUS(engine.runProgram("sh", {"-c", "rm -r moved; mkdir moved; touch moved/new"}),
                      0);
        QVERIFY(waitUntil(
            [&] {
                return guest("ls moved; cat moved/node_modules/x") == "new\nnode_modules\none\n";
            },
            20'000));

        VERIFY_STATUS(engine.run({"stop", "box"}), 0);
        VERIFY_STATUS(engine.run({"start", "box"}), 0);
        QCOMPARE(guest("onDisk moved/node_modules; cat moved/node_modules/x"), "one\n");
        QCOMPARE(
            engine.runProgram("sh", {"-c", "find . -path ./.git -prune -o -type f -print | sort"})
                .out,
            "./README.md\n./moved/new\n./node_modules/hosts\n./out/tag\n");
    }
};

QTEST_GUILESS_MAIN(PrivateTest)
#include "PrivateTest.moc"
