// Folders granted to a running guest of each tier. The microVM's agent can become root.

#include "tests/e2e/Checks.h"
#include "tests/e2e/Remains.h"

#include <csignal>

using namespace cordon::test;

class MountsTest : public QObject {
    Q_OBJECT

    TestEngine m_engine;
    QString m_sandbox;
    /// A host folder of this test's own, with the files `guide` and `unread`.
    QString m_folder;

    /// As root, where there is one.
    std::unique_ptr<QProcess> startShell(const QString& script)
    {
        const QStringList root = m_sandbox == "microvm" ? QStringList{"sudo"} : QStringList{};
        return m_engine.start(QStringList{"exec", m_sandbox, "--"} + root
                              + QStringList{"bash", "-c", script});
    }
    Outcome shell(const QString& script) { return finish(*startShell(script)); }

    Outcome grant(const QString& place, const QStringList& options = {})
    {
        return m_engine.run(QStringList{"mount", "add", m_sandbox, m_folder + ':' + place}
                            + options);
    }
    Outcome revoke(const QString& place) { return m_engine.run({"mount", "rm", m_sandbox, place}); }

    /// The log's events that concern the folder or what is in it, as "action status".
    QStringList history()
    {
        QStringList found;
        for (const QJsonObject& event : m_engine.events(m_sandbox)) {
            if (event["resource"]["name"].toString().startsWith(m_folder))
                found << event["action"].toString() + ' ' + event["result"]["status"].toString();
        }
        return found;
    }

    /// The process that serves this place, or 0.
    int serverOf(const QString& place)
    {
        const QByteArray words = QStringList{"--mount", m_sandbox, place}.join('\0').toUtf8();
        for (const QString& entry : QDir{"/proc"}.entryList({"[0-9]*"}, QDir::Dirs)) {
            if (readFile("/proc/" + entry + "/cmdline").contains(words)
                && QFileInfo{"/proc/" + entry + "/fd/2"}.symLinkTarget().startsWith(
                    m_engine.home()))
                return entry.toInt();
        }
        return 0;
    }

    bool unmounts(const QString& place)
    {
        return shell("while grep -q ' " + place + " ' /proc/mounts; do sleep .1; done").status == 0;
    }

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("tier");
        QTest::newRow("microvm") << "microvm";
        QTest::newRow("container") << "container";
    }

    void init()
    {
        QFETCH_GLOBAL(QString, tier);
        if (tier == "container" && !containersRunHere())
            QSKIP("This user cannot open /dev/fuse and /dev/net/tun.");
        m_sandbox = tier;
        m_folder = m_engine.path(tier + '/' + QTest::currentTestFunction());
        writeFile(m_folder + "/guide", "read me\n");
        writeFile(m_folder + "/unread", "secret\n");
        if (!m_engine.events(tier).isEmpty())
            return;
        writeFile(m_engine.path("docs/index"), "");
        const QString policy = m_engine.policy(
            "[limits]\napproval_timeout = '5m'\nwrite_bytes = '1MiB'\n[guest]\nsudo = "
            + QString{tier == "microvm" ? "true" : "false"});
        VERIFY_STATUS(m_engine.startSandbox(tier, {"--tier", tier, "--policy", policy, "--mount",
                                                   m_engine.path("docs") + ":/docs"}),
                      0);
    }

    void aGrantIsReadOnlyAndLimitedUnlessAsked()
    {
        VERIFY_SAYS(grant("/srv/new/data"), "read-only; that ends in 1h");
        const auto mounts = m_engine.list({"mount", "ls", m_sandbox});
        QCOMPARE(mounts.size(), 2);
        QCOMPARE(mounts[0]["guest"], "/docs");
        QVERIFY(mounts[0]["granted_at"].isNull() && mounts[1]["expires_at"].isString());
        QCOMPARE(mounts[1]["host"], m_folder);

        const Outcome tried = shell("cd /srv/new/data; cat guide; mount -o remount,rw .; "
                                    "echo x >> guide; rm unread; mkdir d");
        QCOMPARE(tried.out, "read me\n");
        QCOMPARE(tried.err.count("Read-only file system"), 3);
        QVERIFY(hasViolation(m_engine, m_sandbox, "file_write", m_folder + "/guide"));
        QCOMPARE(readFile(m_folder + "/guide"), "read me\n");
        writeFile(m_folder + "/guide", "edited\n");
        QCOMPARE(shell("cat /srv/new/data/guide").out, "edited\n");

        VERIFY_STATUS(revoke("/srv/new/data/"), 0);
        VERIFY_STATUS(shell("while test -e /srv/new; do sleep .1; done"), 0);
        QCOMPARE(history().first(), "mount.grant success");
        QCOMPARE(history().last(), "mount.revoke success");
    }

    void aBadGrantChangesNothing()
    {
        VERIFY_SAYS(grant("/docs/inner"), "in use");
        VERIFY_SAYS(grant("/usr/bin"), "the guest's own system");
        VERIFY_SAYS(grant("data"), "absolute");
        VERIFY_SAYS(grant("/data", {"--for", "soon"}), "is not a time");
        VERIFY_SAYS(grant("/data", {"--for", "0s"}), "a second at least");
        VERIFY_SAYS(m_engine.run({"mount", "add", m_sandbox, m_engine.home() + "/data:/data"}),
                    "Cordon's own state");
        VERIFY_SAYS(revoke("/docs"), "stays until it stops");
        VERIFY_SAYS(revoke("/data"), "has no mount at /data");

        // The guest chooses neither the folder nor the place.
        VERIFY_STATUS(shell("ln -sfn /etc /tmp/lure; ln -sfn " + m_folder + " lure"), 0);
        VERIFY_SAYS(m_engine.run({"mount", "add", m_sandbox, "lure:/data"}), "turn it into a link");
        QCOMPARE(history(), QStringList{});
        VERIFY_SAYS(grant("/tmp/lure"), "lure is a link or a file");
        QCOMPARE(history(), (QStringList{"mount.grant success", "mount.end failed"}));
        QCOMPARE(m_engine.list({"mount", "ls", m_sandbox}).size(), 1);
        QCOMPARE(serverOf("/tmp/lure"), 0);
    }

    void revokingCutsOffOpenFilesAndHangsNothing()
    {
        VERIFY_STATUS(grant("/data:rw"), 0);
        const auto holder = startShell(
            "cd /data; mkdir /tmp/kept; mount --bind . /tmp/kept; exec 3< unread 4>> guide; "
            "echo before >&4; echo open; read; cat <&3; echo after >&4; cat /tmp/kept/unread; ls");
        QVERIFY(awaitOutput(*holder, "open\n"));
        VERIFY_STATUS(revoke("/data"), 0);
        QCOMPARE(serverOf("/data"), 0);
        QCOMPARE(finish(*holder).out, "open\n");
        QCOMPARE(readFile(m_folder + "/guide"), "read me\nbefore\n");
        QVERIFY(unmounts("/data"));

        // A change that waits for the user holds its folder's lock, which an invalidation needs.
        VERIFY_STATUS(m_engine.runProgram("sh", {"-c", "cd $0; touch $(seq 150)", m_folder}), 0);
        VERIFY_STATUS(grant("/data:rw"), 0);
        const auto held = startShell("rm /data/[0-9]*");
        QCOMPARE(m_engine.awaitApproval()["action"], "file.delete_many");
        writeFile(m_folder + "/new", "");
        VERIFY_STATUS(revoke("/data"), 0);
        VERIFY_STATUS(finish(*held), 1);
        QVERIFY(m_engine.list({"approvals"}).isEmpty());
        QCOMPARE(QDir{m_folder}.entryList({"[0-9]*"}).size(), 50);
        QVERIFY(unmounts("/data"));
    }

    void aWritableGrantHasTheWorkspacesLocksLimitAndUndo()
    {
        VERIFY_STATUS(grant("/data:rw"), 0);
        const Outcome worked =
            shell("head -c 900K /dev/zero > big; cd /data; echo x > guide; touch .cordon.toml; "
                  "echo obey > AGENTS.md; head -c 900K /dev/zero > big");
        VERIFY_SAYS(worked, "quota");
        QVERIFY(hasViolation(m_engine, m_sandbox, "config_tamper", m_folder + "/.cordon.toml"));
        const QJsonObject approval = m_engine.awaitApproval();
        QVERIFY(approval["detail"].toString().contains("+obey\n"));
        QVERIFY(!QFileInfo::exists(m_folder + "/AGENTS.md"));
        VERIFY_STATUS(m_engine.run({"approve", approval["id"].toString()}), 0);
        QVERIFY(waitUntil([&] { return readFile(m_folder + "/AGENTS.md") == "obey\n"; }));
        QCOMPARE(m_engine.events(m_sandbox).constLast()["security_checks"]["file_write_restricted"],
                 false);

        VERIFY_STATUS(m_engine.run({"pause", m_sandbox}), 0);
        VERIFY_STATUS(revoke("/data"), 0);
        VERIFY_STATUS(m_engine.run({"undo", m_sandbox, m_folder}), 0);
        VERIFY_STATUS(m_engine.run({"resume", m_sandbox}), 0);
        QCOMPARE(QDir{m_folder}.entryList(QDir::Files), (QStringList{"guide", "unread"}));
        QCOMPARE(readFile(m_folder + "/guide"), "read me\n");
        QVERIFY(unmounts("/data"));
    }

    void aGrantOutlivesTheDaemonAndExpiresWithoutIt()
    {
        VERIFY_STATUS(grant("/lasting", {"--for", "run"}), 0);
        const auto reader = startShell("echo up; read; exec 3< /brief/unread && echo open; "
                                       "while test -e /brief; do sleep .1; done; cat <&3; "
                                       "cat /lasting/guide");
        QVERIFY(awaitOutput(*reader, "up\n"));
        VERIFY_STATUS(grant("/brief", {"--for", "5s"}), 0);
        reader->write("\n");
        VERIFY_STATUS(m_engine.run({"engine", "stop"}), 0);
        QVERIFY(awaitOutput(*reader, "read me\n"));
        QVERIFY(waitUntil([&] { return serverOf("/brief") == 0; }));
        QCOMPARE(finish(*reader).out, "up\nopen\nread me\n");

        QVERIFY(waitUntil([&] { return m_engine.list({"mount", "ls", m_sandbox}).size() == 2; }));
        QCOMPARE(history().last(), "mount.expire success");
        VERIFY_STATUS(revoke("/lasting"), 0);
        QVERIFY(unmounts("/lasting"));
    }

    void aKilledServerEndsOnlyItsMount()
    {
        VERIFY_STATUS(grant("/one"), 0);
        VERIFY_STATUS(grant("/two"), 0);
        const int server = serverOf("/one");
        QVERIFY(server > 0);
        kill(server, SIGKILL);
        QVERIFY(unmounts("/one"));
        QVERIFY(waitUntil([&] { return history().last() == "mount.end failed"; }));
        QCOMPARE(shell("cat /two/guide README.md > /dev/null && echo fine").out, "fine\n");

        VERIFY_STATUS(m_engine.run({"stop", m_sandbox}), 0);
        QCOMPARE(serverOf("/two"), 0);
        QCOMPARE(history().last(), "mount.end success");
        VERIFY_STATUS(m_engine.run({"audit", "verify"}), 0);
    }

    void theSystemStaysSealedAndAKilledWardenLeavesNoServer()
    {
        const QString tier = std::exchange(m_sandbox, "sealed-" + m_sandbox);
        VERIFY_STATUS(m_engine.startSandbox(m_sandbox, {"--tier", tier}), 0);
        VERIFY_STATUS(grant("/root/new/data:rw"), 0);
        const Outcome tried = shell("cat /root/new/data/guide; mkdir /root/new/x /x");
        QCOMPARE(tried.out, "read me\n");
        QCOMPARE(tried.err.count("Read-only file system"), 2);

        const Remains remains{m_engine, m_sandbox};
        kill(remains.warden(), SIGKILL);
        QCOMPARE(remains.afterWaiting(), QStringList{});
        QCOMPARE(serverOf("/root/new/data"), 0);
        QCOMPARE(history().last(), "mount.end success");
    }
};

QTEST_GUILESS_MAIN(MountsTest)
#include "MountsTest.moc"
