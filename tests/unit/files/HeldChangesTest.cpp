// What the gate neither applies nor refuses at once: staged, inspected, held and private changes.

#include "engine/base/Text.h"
#include "engine/files/GitRules.h"
#include "tests/unit/files/ForgedGuest.h"

#include <QTest>

#include <fcntl.h>

using namespace cordon;
using test::ForgedGuest;
using Outcome = FileEvent::Outcome;

namespace {

void asking(FileGate::Settings& settings)
{
    settings.asks = true;
}

const char* const guarded =
    "echo old > CLAUDE.md; mkdir -p .vscode a; echo old > .vscode/tasks.json; echo old > a/.envrc";

std::string manyFiles(const char* folder)
{
    return std::string{"mkdir -p "} + folder + "; for n in $(seq 150); do echo x > " + folder
           + "/$n; done\n";
}

} // namespace

class HeldChangesTest : public QObject {
    Q_OBJECT
private slots:
    void initTestCase_data() { ForgedGuest::addKinds(); }
    void init() { ForgedGuest::takeKind(); }

    void aGuardedChangeReachesTheHostOnlyWhenApplied_data()
    {
        QTest::addColumn<QString>("steps");
        QTest::addColumn<QString>("shown");
        QTest::addColumn<QString>("afterwards");
        const auto row = [](const char* name, const char* steps, const char* shown,
                            const char* afterwards) {
            QTest::newRow(name) << steps << shown << afterwards;
        };
        row("an edit", "write CLAUDE.md new", "-old\n+new\n", "grep -x new CLAUDE.md");
        row("a new file", "write AGENTS.md new", "new file mode 100644", "grep -x new AGENTS.md");
        row("a deletion", "rm CLAUDE.md", "deleted file", "! test -e CLAUDE.md");
        row("a mode", "chmod 755 a/.envrc", "new mode 100755", "test -x a/.envrc");
        row("a link", "symlink plain AGENTS.md", "symbolic link", "test -L AGENTS.md");
        row("a new folder", "mkdir .claude; mkdir .claude/x; write .claude/x/y new",
            "b/.claude/x/y", "grep new .claude/x/y");
        row("a folder's removal", "rm .vscode/tasks.json; rm .vscode", "a/.vscode/tasks.json",
            "! test -e .vscode");
        row("a plain folder's", "rm a/.envrc; rm a", "a/a/.envrc", "! test -e a");
        row("a folder removed and made again",
            "rm .vscode/tasks.json; rm .vscode; mkdir .vscode; write .vscode/b new", "b/.vscode/b",
            "test $(ls .vscode) = b");
        row("a file for a folder", "rm .vscode/tasks.json; rm .vscode; write .vscode new", "+new",
            "grep new .vscode");
        row("a rename between guarded names", "mv CLAUDE.md AGENTS.md", "+old",
            "grep old AGENTS.md; ! test -e CLAUDE.md");
    }

    void aGuardedChangeReachesTheHostOnlyWhenApplied()
    {
        QFETCH(QString, steps);
        QFETCH(QString, shown);
        QFETCH(QString, afterwards);
        ForgedGuest guest{guarded, asking};
        const std::string before = guest.snapshot();
        QCOMPARE(guest.perform(steps.toStdString()), 0);
        QCOMPARE(guest.snapshot(), before);
        QVERIFY(guest.events.empty());

        guest.gate->discardStaged("no", "1");
        QCOMPARE(guest.snapshot(), before);
        QCOMPARE(guest.events.back().outcome, Outcome::Protected);
        QCOMPARE(guest.read("CLAUDE.md") + guest.read(".vscode/tasks.json"), "old\nold\n");

        QCOMPARE(guest.perform(steps.toStdString()), 0);
        const StagedChanges changes = guest.gate->stagedChanges();
        QVERIFY2(QString::fromStdString(changes.diff()).contains(shown), changes.diff().c_str());
        guest.gate->applyStaged(changes, "2");
        guest.onHost(afterwards.toStdString() + " || exit 1");
        QCOMPARE(guest.events.back().approval, "2");
    }

    void theGuestSeesWhatItStaged()
    {
        ForgedGuest guest{guarded, asking};
        QCOMPARE(guest.perform(
                     "write draft new; mv draft CLAUDE.md; rm .vscode/tasks.json; write .vscode/b"),
                 0);
        QCOMPARE(guest.read("CLAUDE.md"), "new\n");
        QCOMPARE(join(guest.list(".vscode"), " "), ". .. b");
        QCOMPARE(join(guest.list(""), " "), ". .. .git .vscode CLAUDE.md a plain");
        QCOMPARE(guest.onHost("cat CLAUDE.md; ls"), "old\nCLAUDE.md\na\nplain\n");
    }

    void aWriteThatChangesNothingIsNoChange()
    {
        ForgedGuest guest{guarded, asking};
        QCOMPARE(guest.perform("rm CLAUDE.md; write CLAUDE.md old; write .env; rm .env"), 0);
        QVERIFY(guest.gate->stagedChanges().all().empty());
    }

    void whatIsAppliedIsWhatWasShown()
    {
        ForgedGuest guest{guarded, asking};
        QCOMPARE(guest.write("CLAUDE.md", "shown\n"), 0);
        const std::uint64_t version = guest.gate->stageVersion();
        const StagedChanges shown = guest.gate->stagedChanges();
        ForgedGuest::OpenFile file;
        QCOMPARE(guest.open("CLAUDE.md", O_WRONLY, file), 0);
        QCOMPARE(guest.write(file, "evil"), 0);
        QVERIFY(guest.gate->stageVersion() != version && guest.gate->isWritingToStage());

        guest.gate->applyStaged(shown, "1");
        QCOMPARE(guest.write(file, "evil"), EBADF);
        guest.gate->closeWriters();
        QVERIFY(guest.write(file, "evil") != 0);
        QCOMPARE(guest.onHost("cat CLAUDE.md"), "shown\n");
    }

    void stagingOpensNoOtherWay()
    {
        for (const char* steps :
             {"link CLAUDE.md x", "link plain AGENTS.md", "exchange plain CLAUDE.md", "mv a b",
              "mv .vscode b", "rm a/.envrc; mv a b", "mkdir d; mv d .claude", "mknod 10644 .env",
              "write .cordon.toml", "mkdir .claude; mkdir .claude/.git",
              "write .git/hooks/update"}) {
            ForgedGuest guest{guarded, asking};
            QVERIFY2(guest.perform(steps) == EACCES, steps);
            QCOMPARE(guest.snapshot(), guest.before);
        }
    }

    void strictLocksGuardedPaths()
    {
        ForgedGuest guest{
            guarded, [](FileGate::Settings& settings) { settings.asks = settings.strict = true; }};
        QCOMPARE(guest.write("CLAUDE.md"), EACCES);
    }

    void aChangeTooLargeToShowCannotBeApproved()
    {
        ForgedGuest guest{"", asking};
        for (const char* name : {".env.a", ".env.b", ".env.c"})
            QCOMPARE(guest.write(name, std::string(100'000, 'x')), 0);
        QVERIFY_THROWS_EXCEPTION(Errno, static_cast<void>(guest.gate->stagedChanges()));
    }

    void anAgentsWorktreeIsNotStaged()
    {
        ForgedGuest guest{"", asking};
        QCOMPARE(guest.perform("mkdir .claude; write .claude/s; mkdir .claude/worktrees; mkdir "
                               ".claude/worktrees/w; write .claude/worktrees/w/a"),
                 0);
        QCOMPARE(guest.onHost("find .claude -type f"), ".claude/worktrees/w/a\n");
        QCOMPARE(guest.gate->stagedChanges().all().size(), 1U);
    }

    void onlyHarmlessGitSettingsMayChange_data()
    {
        QTest::addColumn<QByteArray>("added");
        QTest::addColumn<bool>("harmless");
        const auto row = [](const char* text, bool harmless) {
            QTest::addRow("%s", printable(text).c_str()) << QByteArray{text} << harmless;
        };
        row("[branch \"a/b\"]\n\tremote = origin\n\tmerge = refs/heads/a/b\n", true);
        row("[remote \"o\"]\r\n\tURL = git@example.com:a/b.git\r\n", true);
        row("[User]\n\tname = \"A; B\"\n# note\n\n", true);
        row("[core]\n\tfsmonitor = x\n", false);
        row("[CORE]\n\tHooksPath\n", false);
        row("[core] pager = x\n", false);
        row("[include]\n\tpath = ../x\n", false);
        row("[remote \"o\"]\n\turl = ext::sh -c x\n", false);
        row("[remote \"o\"]\n\turl = e\"\"xt:\":\"x\n", false);
        row("[remote \"o\"]\n\turl = helper://x\n", false);
        row("[remote \"o\"]\n\turl = -oProxyCommand=x\n", false);
        row("[remote \"o\"]\n\tuploadpack = x\n", false);
        row("[branch \"m\"]\n\tremote = ext::x\n", false);
        row("[submodule \"s\"]\n\tupdate = !x\n", false);
        row("[core]\n\tworktree = /elsewhere\n", false);
        row("[core]\n\tbare = x\\\n[user]\n\tname = y\n", false);
        row("[user \"a\"] [core \"b\"]\n\tname = x\n", false);
        row("[user]\n\tname = a\r[core]pager=x\n", false);
        row("\tname = an alias now\n", false);
    }

    void onlyHarmlessGitSettingsMayChange()
    {
        QFETCH(QByteArray, added);
        QFETCH(bool, harmless);
        const std::string before =
            "\xef\xbb\xbf[core]\n\tbare = false\n[alias]\n\tst = !git status\n";
        const auto nowhere = [](const std::string&) { return false; };
        QCOMPARE(!whyUnsafeConfig(before, before + added.toStdString(), nowhere), harmless);
        QVERIFY(whyUnsafeConfig(before, "[core]\n\tbare = false\n", nowhere));
    }

    void aConfigIsInspectedAtEachWrite()
    {
        ForgedGuest guest;
        QCOMPARE(guest.perform("mkdir a; mkdir a/.git; write a/.git/config [core]"), 0);
        const std::string before = guest.onHost("cat a/.git/config");
        ForgedGuest::OpenFile file;
        QCOMPARE(guest.open("a/.git/config", O_WRONLY, file), 0);
        const auto append = [&](const std::string& text) {
            const fuse_write_in request{.fh = file.handle,
                                        .size = static_cast<std::uint32_t>(text.size()),
                                        .flags = O_APPEND};
            return guest.send(FUSE_WRITE, file.node, std::string{bytesOf(request)} + text);
        };
        QCOMPARE(append("[user]\nname = x\n"), 0);
        QCOMPARE(append("[core]\npager = x\n"), EACCES);
        QCOMPARE(guest.onHost("cat a/.git/config"), before + "[user]\nname = x\n");
    }

    void aFileThatIsStillOpenCannotBecomeAConfig()
    {
        ForgedGuest::sendsOpens = true;
        ForgedGuest guest;
        QCOMPARE(
            guest.perform(
                "mkdir b; mkdir b/objects; mkdir b/refs; write b/config [core]; write c [core]"),
            0);
        for (const char* file : {"b/config", "c"})
            QCOMPARE(guest.send(FUSE_OPEN, guest.find(file),
                                std::string{bytesOf(fuse_open_in{O_WRONLY, 0})}),
                     0);
        QCOMPARE(guest.write("b/HEAD"), EACCES);
        QCOMPARE(guest.rename("c", ".git/config.worktree"), EACCES);
    }

    void deletingManyFilesIsHeld_data()
    {
        QTest::addColumn<bool>("allowed");
        QTest::newRow("allowed") << true;
        QTest::newRow("denied") << false;
    }

    void deletingManyFilesIsHeld()
    {
        QFETCH(bool, allowed);
        ForgedGuest guest{manyFiles("src"), asking};
        int questions = 0;
        for (int number = 1; number <= 150; ++number) {
            const std::string file = "src/" + std::to_string(number);
            const auto harm = [&] {
                return number % 2 == 0 ? guest.remove(file) : guest.write(file, "");
            };
            if (harm() == -1) {
                QCOMPARE(guest.question->action, "file.delete_many");
                QCOMPARE(guest.onHost("cat " + file), "x\n");
                guest.gate->answer(*guest.question, allowed, "1");
                QCOMPARE(harm(), allowed ? 0 : EACCES);
                ++questions;
            }
        }
        QCOMPARE(questions, 1);
        QCOMPARE(guest.onHost("cat src/* | wc -l"), allowed ? "0\n" : "50\n");
    }

    void clearingBuildOutputOrOwnFilesIsNotHeld()
    {
        ForgedGuest guest{manyFiles("web/node_modules") + manyFiles("build"), asking};
        for (int number = 1; number <= 150; ++number) {
            const std::string name = std::to_string(number);
            QCOMPARE(guest.remove("web/node_modules/" + name) + guest.remove("build/" + name)
                         + guest.write(name),
                     0);
        }
        for (int number = 1; number <= 150; ++number)
            QCOMPARE(guest.remove(std::to_string(number)), 0);
    }

    void aPauseEndsABurst()
    {
        Caution caution{false};
        Caution::Moment now;
        for (ino_t file = 0; file < 3 * Caution::manyFiles; ++file) {
            now += file % Caution::manyFiles == 0 ? 2 * Caution::burstGap : std::chrono::seconds{1};
            QVERIFY(!caution.weigh(Caution::Harm::Delete, "a", Stat{.st_ino = file}, now).question);
        }
        QVERIFY(caution.weigh(Caution::Harm::Delete, "a", Stat{}, now).question);
    }

    void deletingHistoryIsHeld()
    {
        const char* object = "mkdir .git/objects/ab; echo x > .git/objects/ab/cdef";
        ForgedGuest asked{object, asking};
        asked.remove(".git/objects/ab/cdef");
        QCOMPARE(asked.question->action, "file.delete_history");
        ForgedGuest unasked{object};
        QCOMPARE(unasked.remove(".git/objects/ab/cdef"), EACCES);
    }

    void strictAsksForEachDeletionAndMode()
    {
        ForgedGuest guest{
            "", [](FileGate::Settings& settings) { settings.asks = settings.strict = true; }};
        QCOMPARE(guest.perform("write new; chmod 755 new; rm new; write plain"), 0);
        QCOMPARE(guest.chmod("plain", 0755), -1);
        guest.gate->answer(*guest.question, true, "1");
        QCOMPARE(guest.chmod("plain", 0755), 0);
        QCOMPARE(guest.chmod("plain", 0700), -1);
        QCOMPARE(guest.remove("plain"), -1);
        guest.gate->answer(*guest.question, false, "2");
        QCOMPARE(guest.remove("plain"), EACCES);
        QCOMPARE(guest.events.back().approval, "2");
    }

    void aPrivatePathNeverTouchesTheHost()
    {
        ForgedGuest guest{
            "mkdir -p web/node_modules; echo host > web/node_modules/x",
            [](FileGate::Settings& settings) { settings.privatePaths = {"node_modules"}; }};
        const std::string before = guest.snapshot();
        QCOMPARE(join(guest.list("web"), " "), ". ..");
        QCOMPARE(guest.perform("mkdir web/node_modules; write web/node_modules/y own; mv "
                               "web/node_modules/y web/node_modules/x"),
                 0);
        QCOMPARE(guest.read("web/node_modules/x"), "own\n");
        QCOMPARE(join(guest.list("web"), " "), ". .. node_modules");
        QCOMPARE(guest.rename("web/node_modules/x", "x"), EXDEV);
        QCOMPARE(guest.snapshot(), before);
        QVERIFY(guest.events.empty());
    }

    void readingAWatchedFileIsAnEvent()
    {
        ForgedGuest guest{"echo key > id.key",
                          [](FileGate::Settings& settings) { settings.watched = {"*.key"}; }};
        QCOMPARE(guest.read("plain") + guest.read("id.key"), "text\nkey\n");
        QCOMPARE(guest.events.size(), 1U);
        QCOMPARE(guest.events[0].verb + ' ' + guest.events[0].path, "read id.key");
    }

    void writesStopAtTheBudget()
    {
        std::uint64_t budget = 10;
        ForgedGuest guest{"",
                          [&](FileGate::Settings& settings) { settings.writeBudget = &budget; }};
        QCOMPARE(guest.write("a", "123456"), 0);
        QCOMPARE(guest.write("b", "123456"), EDQUOT);
        QCOMPARE(guest.events.back().outcome, Outcome::Withheld);
        QCOMPARE(guest.onHost("cat a b"), "123456");
    }
};

QTEST_GUILESS_MAIN(HeldChangesTest)
#include "HeldChangesTest.moc"
