// Sandboxes on another computer, through a real sshd and a real libvirtd.

#include "tests/e2e/RemoteLibvirt.h"
#include "tests/support/TestServer.h"

#include <QDirIterator>

using namespace cordon::test;

class RemoteTest : public QObject {
    Q_OBJECT
private slots:
    void aSandboxGoesWhereThereIsRoomAndOutlivesItsLink()
    {
        TestEngine engine;
        RemoteLibvirt remote{engine};
        const TestServer server;
        VERIFY_STATUS(remote.add({"--capacity", "1"}), 0);
        VERIFY_SAYS(remote.add(), "already named far");
        VERIFY_STATUS(engine.run({"secret", "set", "SHOP_TOKEN"}, "dummy-value-0123456789"), 0);
        setUpMachines(engine, "pool.size = 0\ncapacity.sandboxes = 0");
        const QString policy =
            engine.policy("[[secret]]\nname = 'SHOP_TOKEN'\nhosts = ['open.test']\n"
                          "[network]\nallow = ['open.test']\n[network.routes]\n"
                          + server.route("open.test"));
        const Outcome started = engine.startSandbox("away", {"--keep", "--policy", policy});
        VERIFY_STATUS(started, 0);
        VERIFY_SAYS(started, "Uploading root.erofs");
        QCOMPARE(described(engine, "away").value("host"), "far");
        QCOMPARE(remote.machines().size(), 1);
        VERIFY_SAYS(engine.run({"run", "--", "true"}), "far runs 1, which is its limit");
        VERIFY_SAYS(engine.run({"host", "rm", "far"}), "first `cordon rm` them: away");
        QVERIFY(!engine.shell("away", "env").out.contains("dummy-value"));

        for (const int signal : {SIGKILL, SIGSTOP}) {
            const QString mark = QString::number(signal);
            const qsizetype before = server.requests().size();
            remote.cutLink(signal);
            QVERIFY(
                waitUntil([&] { return described(engine, "away").value("link_lost").toBool(); }));
            const auto waiting = engine.startShell("away", "curl -sSf open.test > fetched-" + mark
                                                               + "; cat README.md");
            VERIFY_SAYS(engine.run({"host", "ls"}), "unreachable");
            QCOMPARE(server.requests().size(), before);
            QVERIFY(remote.mendLink());
            const Outcome resumed = finish(*waiting);
            QVERIFY2(resumed.out == "# Shop\n", resumed.all());
            QCOMPARE(readFile(engine.workspace("fetched-" + mark)), "hello from the host\n");
        }
        QCOMPARE(engine.events("away", "sandbox.link_lost").size(), 2);
        QCOMPARE(engine.events("away", "sandbox.link_back").size(), 2);
        VERIFY_STATUS(engine.run({"engine", "stop"}), 0);
        VERIFY_STATUS(engine.shell("away", "echo one > /tmp/note"), 0);

        VERIFY_STATUS(engine.run({"snapshot", "save", "away"}), 0);
        VERIFY_STATUS(engine.shell("away", "echo two > /tmp/note"), 0);
        VERIFY_STATUS(engine.run({"stop", "away"}), 0);
        QCOMPARE(remote.machines(), QList<int>{});
        const Outcome again = engine.run({"start", "away"});
        QVERIFY2(again.status == 0 && !again.err.contains("Uploading"), again.all());
        QCOMPARE(engine.shell("away", "cat /tmp/note").out, "two\n");
        VERIFY_STATUS(engine.run({"snapshot", "restore", "away"}), 0);
        QCOMPARE(engine.shell("away", "cat /tmp/note").out, "one\n");

        kill(remote.machines().at(0), SIGKILL);
        QVERIFY(waitUntil([&] { return described(engine, "away").value("state") == "stopped"; }));
        QCOMPARE(described(engine, "away").value("end_reason"), "the machine ended unexpectedly");
        VERIFY_STATUS(engine.run({"rm", "away"}), 0);
        QVERIFY(!QDirIterator(remote.store(), {"disk-*", "initrd-*"}, QDir::Files,
                              QDirIterator::Subdirectories)
                     .hasNext());
        VERIFY_SAYS(engine.run({"host", "rm", "far"}), "and Cordon's files on it");
        QVERIFY(QDir{remote.store()}.isEmpty());
    }

    void aHostThatIsWrongOrAwayIsNotAdded()
    {
        const TestEngine engine;
        for (const char* uri :
             {"qemu:///system", "qemu+ext:///system?command=/bin/true",
              "qemu+ssh://-oProxyCommand=x/system", "qemu+ssh://me:pw@127.0.0.1/system"})
            VERIFY_SAYS(engine.run({"host", "add", uri}), "a host's address looks like");
        RemoteLibvirt remote{engine};
        remote.cutLink(SIGKILL);
        VERIFY_SAYS(remote.add(), "cannot connect to libvirt");
        QCOMPARE(engine.list({"host", "ls"}).size(), 1);
        VERIFY_SAYS(engine.run({"run", "--host", "far", "--", "true"}), "no host is named");
        VERIFY_SAYS(engine.run({"run", "--host", "far", "--tier", "container", "--", "true"}),
                    "a container runs only on this computer");
    }
};

QTEST_GUILESS_MAIN(RemoteTest)
#include "RemoteTest.moc"
