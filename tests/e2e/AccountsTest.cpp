// Root with no libvirt daemon, and an ordinary user on qemu:///session.

#include "tests/e2e/Checks.h"
#include "tests/e2e/Remains.h"
#include "tests/e2e/Session.h"
#include "tests/support/TestServer.h"

using namespace cordon::test;

class AccountsTest : public QObject {
    Q_OBJECT

    static void checkAWholeRun(TestEngine& engine, const QByteArray& uri)
    {
        VERIFY_SAYS(engine.run({"doctor"}), uri);
        const TestServer server;
        const auto run = engine.start(
            {"run", "--name", "whole", "--policy",
             engine.policy("[network.routes]\n" + server.route("asked.test")), "--", "sh", "-c",
             "curl -s asked.test > fetched; echo x > .git/hooks/pre-commit; git add . && git "
             "commit -qm Fetched"});
        const QString id = engine.awaitApproval()["id"].toString();
        const Remains remains{engine, "whole"};
        QCOMPARE(server.connections(), 0);
        VERIFY_STATUS(engine.run({"pause", "whole"}), 0);
        VERIFY_STATUS(engine.run({"resume", "whole"}), 0);
        VERIFY_STATUS(engine.run({"approve", id}), 0);
        VERIFY_STATUS(finish(*run), 0);

        QCOMPARE(engine.runProgram("git", {"show", "HEAD:fetched"}).out, "hello from the host\n");
        QCOMPARE(QFileInfo{engine.workspace("fetched")}.ownerId(),
                 QFileInfo{engine.workspace()}.ownerId());
        QVERIFY(hasViolation(engine, "whole", "config_tamper", "pre-commit"));
        QCOMPARE(remains.afterWaiting(), QStringList{});
    }

private slots:
    void rootNeedsNoLibvirtDaemon()
    {
        if (geteuid() != 0)
            QSKIP("The tests do not run as root.");
        TestEngine engine;
        checkAWholeRun(engine, "qemu:///embed");
    }

    void anOrdinaryUserRunsOnTheSession()
    {
        TestEngine engine;
        const OrdinarySession session{engine};
        checkAWholeRun(engine, "qemu:///session");

        // A container that cannot have its file gate is refused, and never given a plain mount.
        const bool hasFuse =
            engine.runProgram("test", {"-w", "/dev/fuse", "-a", "-w", "/dev/net/tun"}).status == 0;
        VERIFY_STATUS(engine.run({"run", "--tier", "container", "--", "true"}), hasFuse ? 0 : 125);
    }
};

QTEST_GUILESS_MAIN(AccountsTest)
#include "AccountsTest.moc"
