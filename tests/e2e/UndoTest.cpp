// `cordon changes` and `cordon undo`, after real runs in a microVM.

#include "engine/undo/Undo.h"
#include "tests/e2e/Checks.h"

#include <QRegularExpression>

using namespace cordon::test;

class UndoTest : public QObject {
    Q_OBJECT

    TestEngine m_engine;

    Outcome host(const QString& script) { return m_engine.runProgram("bash", {"-ec", script}); }
    Outcome runGuest(const QString& name, const QString& script, const QStringList& options = {})
    {
        return m_engine.run(QStringList{"run", "--name", name} + options
                            + QStringList{"--", "bash", "-ec", script});
    }
    QByteArray snapshot()
    {
        return host("find . -name .git -prune -o -printf '%p %y %m %l\\n' -type f -exec cat {} ';'"
                    " | sort; git rev-parse HEAD; git status --porcelain")
            .out;
    }
    QByteArray read(const QString& file) { return readFile(m_engine.workspace(file)); }
    cordon::UndoRecord record(const char* name)
    {
        return findUndoRecord(cordon::Paths::under(m_engine.home().toStdString()), name);
    }
    static bool isAwaited(const cordon::Fd& lock)
    {
        const QRegularExpression waiter{QString{"-> .*:%1 "}.arg(statusOf(lock).st_ino)};
        return QString{readFile("/proc/locks")}.contains(waiter);
    }

private slots:
    void listsUndoesAndRedoesARun()
    {
        VERIFY_STATUS(host("mkdir -p src/deep; echo code > src/deep/main.c; echo mine > notes.log;"
                           "echo '*.log' > .gitignore; echo old > untracked; ln -s untracked link"),
                      0);
        const QByteArray before = snapshot();
        VERIFY_STATUS(runGuest("work", "sed -i s/old/new/ untracked; rm notes.log link; mv src lib;"
                                       "printf 'all:\\n\\techo \\033[2J\\n' > Makefile;"
                                       "chmod 600 README.md; git add -A; git commit -qm work"),
                      0);
        const QByteArray after = snapshot();

        const Outcome changes = m_engine.run({"changes", "work"});
        QVERIFY2(changes.out.startsWith("! created  Makefile  (build script)"), changes.all());
        for (const char* words : {"renamed  src/ => lib/", "deleted  notes.log", "-old\n    +new",
                                  "to 600", "of git's own files"})
            VERIFY_SAYS(changes, words);
        QVERIFY(!changes.out.contains('\033') && !changes.out.contains(".git/"));

        VERIFY_STATUS(m_engine.run({"undo", "work"}), 0);
        QCOMPARE(snapshot(), before);
        VERIFY_STATUS(host("git fsck"), 0);
        QVERIFY(m_engine.list({"changes", "work"}).isEmpty());
        VERIFY_STATUS(m_engine.run({"undo", "work", "--redo"}), 0);
        QCOMPARE(snapshot(), after);
        VERIFY_SAYS(m_engine.run({"undo", "work", "--redo"}), "no undo to take back");
        const auto events = m_engine.events("work", "changes.undo");
        QCOMPARE(events.size(), 2);
        QCOMPARE(events.first()["source"], "user");
        QCOMPARE(m_engine.events("work", "config.digest").size(), 2);
    }

    void restoresAnEventAndAPathButNoEditedFile()
    {
        VERIFY_STATUS(runGuest("steps", "echo 1 > count; echo 2 > count; echo a > a; echo b > b"),
                      0);
        const auto writes = m_engine.events("steps", "file.write");
        QVERIFY(!writes.isEmpty());
        const QString first = QString::number(writes.first()["seq"].toInteger());
        VERIFY_STATUS(m_engine.run({"undo", "steps", "--to", first, "count"}), 0);
        QCOMPARE(read("count") + read("a"), "1\na\n");

        writeFile(m_engine.workspace("a"), "mine\n");
        const Outcome undone = m_engine.run({"undo", "steps"});
        VERIFY_STATUS(undone, 1);
        VERIFY_SAYS(undone, "conflict: a: ");
        QCOMPARE(read("a"), "mine\n");
        QVERIFY(!QFileInfo::exists(m_engine.workspace("b")));

        VERIFY_SAYS(m_engine.run({"undo", "steps", "--to", "999999"}), "has no event 999999");
        VERIFY_SAYS(m_engine.run({"undo", "steps", "--to", "soon"}), "an event's number");
        VERIFY_SAYS(m_engine.run({"undo", "nobody"}), "no undo data for nobody");
    }

    void refusesARunningSandboxUntilItIsPaused()
    {
        VERIFY_STATUS(m_engine.startSandbox("live"), 0);
        VERIFY_STATUS(m_engine.shell("live", "echo 1 > live; cat live"), 0);
        VERIFY_SAYS(m_engine.run({"changes", "live"}), "created  live");
        VERIFY_SAYS(m_engine.run({"undo", "live"}), "live is running");
        QCOMPARE(read("live"), "1\n");
        VERIFY_STATUS(m_engine.run({"pause", "live"}), 0);
        // The undo is under way for as long as it waits for this lock.
        cordon::Fd lock = record("live").lock();
        const auto undoing = m_engine.start({"undo", "live"});
        QVERIFY(waitUntil([&] { return isAwaited(lock); }));
        VERIFY_SAYS(m_engine.run({"resume", "live"}), "are being undone");
        lock = {};
        VERIFY_STATUS(finish(*undoing), 0);
        VERIFY_STATUS(m_engine.run({"resume", "live"}), 0);
        VERIFY_STATUS(m_engine.shell("live", "test ! -e live && echo 2 > live"), 0);
        writeFile(m_engine.workspace("AGENTS.md"), "From the host.\n");
        VERIFY_STATUS(m_engine.run({"rm", "live"}), 0);
        VERIFY_STATUS(m_engine.run({"undo", "live"}), 0);
        QVERIFY(!QFileInfo::exists(m_engine.workspace("live")));
        QCOMPARE(m_engine.events("live", "config.outside_change").size(), 1);
    }

    void theEngineFinishesAnUndoOfAMountAndOfAFolderSwappedForALink()
    {
        VERIFY_STATUS(
            host("mkdir swapped ../data ../outside; echo old | tee {swapped,../data}/file;"
                 "echo safe > ../outside/file"),
            0);
        VERIFY_STATUS(runGuest("swap",
                               "echo new > /data/file; rm -r swapped; ln -s ../outside swapped",
                               {"--mount", "../data:/data:rw"}),
                      0);
        VERIFY_SAYS(m_engine.run({"apply", "swap"}), "did not run with --review");
        VERIFY_STATUS(m_engine.run({"engine", "stop"}), 0);
        // An engine that dies now has stored the intent, and changed nothing.
        QCOMPARE(prepareUndo(record("swap"), {}).undo.swaps.size(), 3U);
        QCOMPARE(read("../data/file"), "new\n");
        VERIFY_STATUS(m_engine.run({"engine", "start"}), 0);
        QCOMPARE(read("../data/file") + read("swapped/file") + read("../outside/file"),
                 "old\nold\nsafe\n");
        QVERIFY(waitUntil([&] { return !m_engine.events("swap", "changes.undo").isEmpty(); }));
        QCOMPARE(
            m_engine.events("swap", "changes.undo").value(0)["input_params"].toObject()["resumed"],
            true);
    }

    void namesAGuardedFileCommittedThroughTheIndex()
    {
        VERIFY_STATUS(runGuest("index", "git update-index --add --cacheinfo 100644,$(echo obey |"
                                        " git hash-object -w --stdin),CLAUDE.md; git commit -qm x"),
                      0);
        VERIFY_SAYS(m_engine.run({"changes", "index"}), "! in git   CLAUDE.md");
    }
};

QTEST_GUILESS_MAIN(UndoTest)
#include "UndoTest.moc"
