// `cordon run --review`, `apply` and `discard`, with a real microVM.

#include "tests/e2e/Checks.h"

using namespace cordon::test;

class ApplyTest : public QObject {
    Q_OBJECT

    TestEngine m_engine;

    Outcome host(const QString& script) { return m_engine.runProgram("bash", {"-ec", script}); }
    /// Of the main tree, with git's own files, and the folders beside it.
    QByteArray snapshot()
    {
        return host("find . ../linked ../data ../late -printf '%p %y %m %l\\n' -type f -exec cksum "
                    "{} + | sort")
            .out;
    }

private slots:
    void holdsEveryWriteUntilItIsAppliedOrDiscarded()
    {
        VERIFY_STATUS(host("git worktree add -q ../linked; mkdir ../data ../late; cd ../linked;"
                           "echo old | tee edited gone ../data/table; git add .; git commit -qm 2"),
                      0);
        const QString linked = QFileInfo{m_engine.workspace("../linked")}.canonicalFilePath();
        const QByteArray before = snapshot();
        const Outcome ran = m_engine.run(
            {"run", "--review", "--keep", "--name", "work", "--workspace", linked, "--mount",
             linked + "/../data:/data:rw", "--", "bash", "-ec",
             "echo new >> edited; rm gone; echo row >> /data/table; git checkout -qb work;"
             "git update-index --add --cacheinfo 100644,$(git hash-object -w edited),CLAUDE.md;"
             "git add edited gone; git commit -qm work; echo draft > draft;"
             "! echo x > $(git rev-parse --git-common-dir)/hooks/pre-commit"});
        VERIFY_STATUS(ran, 0);
        for (const char* words : {"pending, not on the host: 1 created, 2 changed, 1 deleted",
                                  "`cordon apply work", "the protected CLAUDE.md"})
            VERIFY_SAYS(ran, words);
        VERIFY_STATUS(m_engine.run({"mount", "add", "work", "../late:/late:rw"}), 0);
        VERIFY_STATUS(m_engine.shell("work", "echo granted > /late/file"), 0);
        VERIFY_SAYS(m_engine.run({"apply", "work"}), "work is running");
        VERIFY_STATUS(m_engine.run({"stop", "work"}), 0);
        VERIFY_STATUS(m_engine.run({"engine", "stop"}), 0);
        QCOMPARE(snapshot(), before);

        VERIFY_SAYS(m_engine.run({"changes", "work"}), "changed  edited  (pending)\n    --- a/");
        QCOMPARE(m_engine.list({"pending"}).value(0)["sandbox"], "work");
        QVERIFY(!m_engine.events("work", "pending.delete").isEmpty());
        QVERIFY(hasViolation(m_engine, "work", "config_tamper", "hooks/pre-commit"));
        for (const QJsonObject& event : m_engine.events("work", "file.write"))
            QCOMPARE(event["result"]["status"], "denied");

        VERIFY_STATUS(m_engine.run({"apply", "work", "../data"}), 0);
        VERIFY_STATUS(host("cd ../linked; git status; echo mine | tee draft >> ../data/table"), 0);
        VERIFY_STATUS(m_engine.run({"start", "work"}), 0);
        QCOMPARE(m_engine.shell("work", "cat edited draft /data/table; git log -1 --format=%s").out,
                 "old\nnew\ndraft\nold\nrow\nmine\nwork\n");
        VERIFY_STATUS(host("echo 1 > ../data/unread"), 0);
        QCOMPARE(m_engine.shell("work", "stat -c %s /data/unread").out, "2\n");
        VERIFY_STATUS(host("echo 2 >> ../data/unread"), 0);
        QCOMPARE(m_engine.shell("work", "stat -c %s /data/unread").out, "4\n");
        VERIFY_STATUS(m_engine.run({"pause", "work"}), 0);
        VERIFY_SAYS(m_engine.run({"discard", "work"}), "first `cordon stop work`");
        const Outcome applied = m_engine.run({"apply", "work"});
        VERIFY_STATUS(applied, 1);
        VERIFY_SAYS(applied, "conflict: draft: ");
        VERIFY_STATUS(m_engine.run({"rm", "work"}), 0);
        const QString state = "cd ../linked; git fsck --no-dangling; git log -1 --format=%s;"
                              "git status --porcelain; cat draft; ls ../late";
        QCOMPARE(host(state).out, "work\n D CLAUDE.md\n?? draft\nmine\nfile\n");

        VERIFY_STATUS(m_engine.run({"undo", "work", linked, ".git", "../late"}), 0);
        QCOMPARE(host(state).out, "2\n?? draft\nmine\n");
        VERIFY_SAYS(m_engine.run({"run", "--name", "work", "--", "true"}), "has pending changes");
    }

    void discardsWhatIsLeft()
    {
        const QByteArray before = snapshot();
        const QString id = m_engine.list({"pending"}).value(0)["sandbox_id"].toString();
        VERIFY_SAYS(m_engine.run({"apply", "work", "../linked/typo"}), "no change is pending at");
        QCOMPARE(m_engine.list({"discard", "work"}).value(0)["discarded"].toObject()["deleted"], 1);
        QVERIFY(m_engine.list({"pending"}).isEmpty());
        VERIFY_SAYS(m_engine.run({"apply", "work"}), "nothing to apply");
        QCOMPARE(snapshot(), before);
        QCOMPARE(m_engine.events(id, "changes.discard").size(), 1);
        QCOMPARE(m_engine.events(id, "changes.apply").value(0)["source"], "user");
    }
};

QTEST_GUILESS_MAIN(ApplyTest)
#include "ApplyTest.moc"
