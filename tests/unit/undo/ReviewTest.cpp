// A reviewed run, from a real gate on a mirror to the apply.

#include "engine/undo/Review.h"
#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/journal/Mirror.h"
#include "engine/undo/Pending.h"
#include "tests/unit/files/ForgedGuest.h"

#include <QTest>

#include <fcntl.h>
#include <linux/capability.h>
#include <sys/inotify.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>
#include <random>

using namespace cordon;
using namespace cordon::test;
namespace fs = std::filesystem;

namespace {

struct Reviewed {
    QTemporaryDir state{"/dev/shm/cordon-XXXXXX"};
    Paths paths = Paths::under(state.path().toStdString());
    Subject subject{"0123456789ab", "shop"};
    FileGate::Settings settings;
    std::optional<Mirror> mirror;
    ForgedGuest guest;

    explicit Reviewed(const std::string& setUp = {})
        : guest{setUp, [this](FileGate::Settings& given) {
                    settings = given;
                    given = start();
                }}
    {
        mirror->serveGate(guest.gate->changesDescriptor());
    }

    FileGate::Settings start()
    {
        beginUndoRecord(paths, subject, settings.root);
        undoFolder(paths, subject.id, 0, settings.root);
        mirror.emplace(settings.root,
                       beginReview(paths, subject.id, 0, {{"deploy/**"}, {"*.pem"}}));
        settings.journal = &*mirror;
        settings.source = &*mirror;
        return settings;
    }
    void restart()
    {
        guest.gate.reset();
        guest.restart(start());
        mirror->serveGate(guest.gate->changesDescriptor());
    }

    [[nodiscard]] UndoRecord record() const { return findUndoRecord(paths, subject.name); }
    std::string host(const std::string& script) const { return guest.onHost(script); }

    [[nodiscard]] QString problemsOf(const UndoOutcome& outcome) const
    {
        QStringList names;
        for (const UndoProblem& problem : outcome.problems)
            names << problem.path.lexically_relative(guest.root).c_str();
        names.sort();
        return names.join(' ');
    }
    /// Returns the paths that were refused.
    QString apply(const std::string& chosen = {}) const
    {
        std::vector<Path> absolute;
        for (const std::string& path : split(chosen, ' '))
            absolute.push_back(guest.root / path);
        return problemsOf(carryOut(record(), prepareApply(record(), absolute)));
    }
    QString undo() const { return problemsOf(performUndo(record(), {})); }
    [[nodiscard]] QString pending() const
    {
        QStringList lines;
        for (const Change& change : Pending{record()}.changes())
            lines << QString::fromStdString("+~->"[static_cast<int>(change.kind)] + change.path);
        return lines.join(' ');
    }
};

/// `plain` tells which folders there are.
std::string randomStep(const ForgedGuest& plain, std::mt19937& random)
{
    const auto pick = [&] {
        std::string path;
        do {
            path = childPath(path, std::string(1, static_cast<char>('a' + random() % 3)));
        } while (fs::is_directory(fs::symlink_status(plain.root / path)) && random() % 3 != 0);
        return path;
    };
    const std::string path = pick();
    const std::array<std::string, 9> steps{"write " + path + ' ' + std::to_string(random() % 20),
                                           "write " + path,
                                           "mkdir " + path,
                                           "symlink nowhere " + path,
                                           "chmod 75" + std::to_string(random() % 8) + ' ' + path,
                                           "rm " + path,
                                           "mv " + path + ' ' + pick(),
                                           "mv " + path + ' ' + pick(),
                                           "exchange " + path + ' ' + pick()};
    return steps.at(random() % steps.size());
}

} // namespace

class ReviewTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { ForgedGuest::addKinds(); }
    void init() { ForgedGuest::takeKind(); }

    void initTestCase()
    {
        // An apply flushes its filesystem, and root would not notice a read-only folder.
        qputenv("TMPDIR", "/dev/shm");
        __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
        std::array<__user_cap_data_struct, 2> none{};
        QCOMPARE(syscall(SYS_capset, &header, none.data()), 0);
    }

    void randomWorkAppliesAsItWouldHaveLandedAndUndoes()
    {
        const std::string setUp = "rm -r .git; mkdir -p a/b/c c; for f in a/a a/b/a a/b/c/b b c/c;"
                                  "do echo $f > $f; done; ln -s b c/a";
        for (unsigned seed = 0; seed < 25; ++seed) {
            std::mt19937 random{seed};
            ForgedGuest plain{setUp};
            Reviewed run{setUp};
            const std::string original = run.guest.snapshot();
            for (int round = 0; round < 4; ++round) {
                const std::string before = run.guest.snapshot();
                for (int count = 0; count < 15; ++count) {
                    const auto step = split(randomStep(plain, random), ' ');
                    QCOMPARE(run.guest.step(step), plain.step(step));
                    const std::string path = split(randomStep(plain, random), ' ').back();
                    if (fs::is_regular_file(fs::symlink_status(plain.root / path)))
                        QCOMPARE(run.guest.read(path), plain.read(path));
                }
                QCOMPARE(run.guest.snapshot(), before);
                if (const auto all = Pending{run.record()}.changes(); !all.empty())
                    QCOMPARE(run.apply(all[random() % all.size()].path), "");
                if (random() % 2 == 0)
                    run.restart();
            }
            QCOMPARE(run.apply(), "");
            QCOMPARE(run.guest.snapshot(), plain.snapshot());
            QVERIFY(!hasPendingChanges(run.record()));
            QCOMPARE(run.undo(), "");
            QCOMPARE(run.guest.snapshot(), original);
        }
    }

    void listsWhatIsPendingUntilItIsAppliedAndAgainOnceUndone()
    {
        Reviewed run{"mkdir old; for f in edited gone old/file same; do echo $f > $f; done"};
        QCOMPARE(run.guest.perform("write edited new; rm gone; mv old lib; write same same;"
                                   "write Makefile; link plain twin; symlink /etc out"),
                 0);
        const QString all = "+Makefile +out ~edited -gone +lib >lib/file -old +twin";
        QCOMPARE(run.pending(), all);
        const Pending pending{run.record()};
        QVERIFY(pending.detailOf(pending.changes().at(2), true).diff.ends_with("-edited\n+new\n"));

        QCOMPARE(run.apply("old/file twin"), "");
        QCOMPARE(run.host("cat lib/file twin edited; ls old"), "old/file\ntext\nedited\n");
        QCOMPARE(run.pending(), "+Makefile +out ~edited -gone -old");
        QVERIFY_THROWS_EXCEPTION(Error, run.apply("edited typo"));
        QVERIFY_THROWS_EXCEPTION(Error, run.apply("../outside"));
        QCOMPARE(run.undo(), "");
        QCOMPARE(run.pending(), all);

        discardPendingChanges(run.record());
        QCOMPARE(run.pending(), "");
        run.restart();
        QCOMPARE(run.guest.read("edited"), "edited\n");
    }

    void neverOverwritesAnEditMadeSince()
    {
        Reviewed run{"mkdir full; for f in after read deleted from twice full/old;"
                     "do echo old > $f; done"};
        QCOMPARE(run.guest.read("read"), "old\n");
        run.host("echo own > read");
        QCOMPARE(run.guest.perform("write twice"), 0);
        QCOMPARE(run.apply(), "");
        QCOMPARE(run.guest.perform("write after; write read; rm deleted; mv from to; write made;"
                                   "write twice again; write plain; rm full/old; rm full"),
                 0);
        run.host("touch -r after ../time; for f in after deleted from made twice full/new;"
                 "do echo own > $f; done; touch -r ../time after");
        for (int attempt = 0; attempt < 2; ++attempt) {
            QCOMPARE(run.apply(), "after deleted from full made read to twice");
            QCOMPARE(run.host("cat after read deleted from made twice full/* plain | uniq"),
                     "own\nguest\n");
            run.restart();
        }
        run.host("echo old > after");
        QCOMPARE(run.apply("after"), "");
    }

    void neverFollowsAFolderSwappedForALink()
    {
        for (const bool afterPlanning : {false, true}) {
            Reviewed run{"mkdir src; echo secret > src/file; echo x > src/unread;"
                         "echo secret > ../outside/unread"};
            QCOMPARE(run.guest.perform("rm src/file; write src/made"), 0);
            if (afterPlanning)
                QCOMPARE(prepareApply(run.record(), {}).undo.swaps.size(), 2U);
            run.host("rm -r src; ln -s ../outside src");
            const std::string before = run.guest.snapshot();
            QCOMPARE(afterPlanning ? run.problemsOf(finishUndo(run.record())) : run.apply(),
                     "src/made");
            QVERIFY(run.guest.read("src/unread") != "secret\n");
            QCOMPARE(run.guest.snapshot(), before);
        }
    }

    void theLocksHoldAsInAnyRun_data()
    {
        QTest::addColumn<QString>("steps");
        for (const char* steps :
             {"write .git/hooks/pre-commit", "write tools/pre-push", "write CLAUDE.md",
              "write docs/rules.md", "mv docs elsewhere", "mv .git other", "rm .git/HEAD",
              "mkdir deploy; write deploy/x", "write key.pem", "link .git/config twin",
              "write new [core]|fsmonitor=x; mv new .git/config", "write bare/HEAD"})
            QTest::newRow(steps) << steps;
    }

    void theLocksHoldAsInAnyRun()
    {
        QFETCH(QString, steps);
        Reviewed run{"git config core.hooksPath tools; mkdir -p tools docs bare/objects bare/refs;"
                     "printf '[core]\\nfsmonitor=x\\n' > bare/config; touch key.pem docs/rules.md;"
                     "ln -s docs/rules.md AGENTS.md"};
        // A step before the last may be the one that is refused.
        const int error = run.guest.perform(steps.toStdString());
        QVERIFY(error == EACCES || error == -1);
        QCOMPARE(run.guest.events.back().outcome, FileEvent::Outcome::Protected);
    }

    void aSubsetMakesNoGitFolderWithTheGuestsSettings_data()
    {
        QTest::addColumn<QString>("steps");
        QTest::addColumn<QString>("meanwhile");
        QTest::addColumn<QString>("chosen");
        QTest::addColumn<QString>("refused");
        const QString config = "write d/config [core]|fsmonitor=x";
        QTest::newRow("a deletion is left out")
            << "rm d/HEAD; mkdir d/refs; " + config << "" << "d/refs d/config" << "d/refs";
        QTest::newRow("a hook") << "rm d/HEAD; mkdir d/refs; mkdir d/hooks; write d/hooks/update"
                                << "" << "d/refs d/hooks" << "d/refs";
        QTest::newRow("the host has made it one") << config << "mkdir d/refs" << "" << "d/config";
        QTest::newRow("the host's hooks have moved")
            << "write d/update" << "git config core.hooksPath d" << "" << "d/update";
        QTest::newRow("a pointer without its folder")
            << "mkdir d/refs; mkdir w; write w/.git gitdir:_../d" << "" << "w" << "w/.git";
    }

    void aSubsetMakesNoGitFolderWithTheGuestsSettings()
    {
        QFETCH(QString, steps);
        QFETCH(QString, meanwhile);
        QFETCH(QString, chosen);
        QFETCH(QString, refused);
        Reviewed run{"mkdir -p d/objects; echo 'ref: refs/heads/main' > d/HEAD"};
        QCOMPARE(run.guest.perform(steps.toStdString()), 0);
        run.host(meanwhile.toStdString());
        QCOMPARE(run.apply(chosen.toStdString()), refused);
        QCOMPARE(run.apply(refused.toStdString()), refused);
        QVERIFY(!fs::exists(run.guest.root / refused.toStdString()));
    }

    void gitsFilesApplyAllTogetherOrNotAtAll()
    {
        Reviewed run{"echo old > .git/refs/heads/main; mkdir .git/objects/ab"};
        QCOMPARE(run.guest.perform("write .git/objects/ab/cd; write .git/refs/heads/main; write "
                                   ".git/HEAD; write .git/index.lock; write plain; write other"),
                 0);
        QCOMPARE(run.apply("other"), "");
        run.host("echo user > .git/refs/heads/main; rmdir .git/objects/ab");
        QCOMPARE(run.apply(), ".git .git/refs/heads/main");
        QCOMPARE(run.host("cat plain; ls .git/objects; head -c4 .git/HEAD"),
                 "guest\ninfo\npack\nref:");
        run.host("echo old > .git/refs/heads/main");
        QCOMPARE(run.apply(".git/HEAD"), "");
        QCOMPARE(run.host("cd .git; test ! -e index.lock; cat HEAD objects/ab/cd refs/heads/main"),
                 "guest\nguest\nguest\n");
    }

    void takesOnlyWhatIsLookedAtAndKeepsOnlyWhatChanged()
    {
        Reviewed run{"mkdir -p big/deep; cd big; seq 300 | xargs touch; seq 9999 > deep/file"};
        const auto mirrored = [&] {
            return run.host("cd " + run.mirror->folder().native()
                            + "; find * -type f -size +0 "
                              "-printf '%p %b\\n' | grep -v ^.git/; ls big | wc -l");
        };
        QVERIFY(fs::is_empty(run.mirror->folder()));
        QVERIFY(run.guest.find("big/deep/file") != 0);
        QCOMPARE(mirrored(), "big/deep/file 0\n1\n");
        QCOMPARE(run.guest.read("plain"), "text\n");
        run.guest.gate->relayHostChanges();
        QVERIFY(run.guest.notifications.empty());
        run.host("echo edited | tee plain > big/deep/file");
        run.mirror->followHost();
        run.guest.gate->relayHostChanges();
        QVERIFY(std::ranges::count(run.guest.notifications, FUSE_NOTIFY_INVAL_INODE) > 0);
        QCOMPARE(fs::file_size(run.mirror->folder() / "big/deep/file"), 7U);
        QCOMPARE(run.guest.read("plain"), "text\n");
        QCOMPARE(run.guest.read("big/deep/file"), "edited\n");
        QCOMPARE(run.guest.list("big").size(), 303U);
        QCOMPARE(run.guest.perform("write big/1"), 0);
        dropCachedFiles(run.record());
        QCOMPARE(mirrored(), "big/1 8\n1\n");

        run.host("echo later > big/deep/file");
        run.restart();
        QCOMPARE(run.guest.read("big/1") + run.guest.read("big/deep/file"), "guest\nlater\n");
    }

    void keepsALargeFileSparseAndTellsItByContent()
    {
        Reviewed run{"truncate -s 64M disk; echo middle >> disk; truncate -s 128M disk;"
                     "seq 100000 > large"};
        QCOMPARE(run.guest.perform("mv disk moved; mv large away; mv away large"), 0);
        QCOMPARE(run.pending(), ">moved");
        run.host("cd " + run.mirror->folder().native()
                 + "; touch -r large ../time; printf X 1<> large; touch -r ../time large");
        QCOMPARE(run.apply(), "");
        QCOMPARE(run.host("head -1 large; tr -d '\\0' < moved; test $(stat -c %b moved) -lt 9999"),
                 "X\nmiddle\n");
    }

    void worksInReadOnlyFolders()
    {
        Reviewed run{"mkdir -p ro/in; echo old > ro/file; echo old > ro/in/fixed;"
                     "chmod a-w ro/in/fixed ro/in ro"};
        QCOMPARE(run.guest.read("ro/in/fixed"), "old\n");
        run.host("chmod 0 plain");
        QCOMPARE(run.guest.chmod("plain", 0644), EPERM);
        run.host("chmod 644 plain");
        QCOMPARE(run.guest.perform("write ro/file; write ro/new"), EACCES);
        run.restart();
        QCOMPARE(run.apply(), "");
        QCOMPARE(run.host("cat ro/file; stat -c %a ro; chmod -R u+w ro"), "guest\n555\n");
        discardPendingChanges(run.record());
    }

    void aKilledApplyIsFinishedLater()
    {
        Reviewed run{"mkdir old; cd old; seq 500 | xargs touch"};
        QCOMPARE(run.guest.perform("mv old new"), 0);
        static_cast<void>(prepareApply(run.record(), {}));
        QCOMPARE(run.guest.snapshot(), run.guest.before);
        // The kernel signals the child at its first change of the folder, which ends it.
        const pid_t child = fork();
        if (child == 0) {
            const int watch = inotify_init();
            inotify_add_watch(watch, (run.guest.root / "old").c_str(), IN_DELETE);
            fcntl(watch, F_SETOWN, getpid());
            fcntl(watch, F_SETSIG, SIGKILL);
            fcntl(watch, F_SETFL, O_ASYNC);
            _exit(static_cast<int>(finishUndo(run.record()).problems.size()));
        }
        int status = 0;
        waitpid(child, &status, 0);
        QVERIFY(WIFSIGNALED(status) && hasInterruptedUndo(run.record()));
        const UndoOutcome outcome = finishUndo(run.record());
        QVERIFY(outcome.undo.applies && outcome.problems.empty());
        QCOMPARE(run.host("ls; ls -A new | wc -l"), "new\nplain\n500\n");
        QCOMPARE(run.pending(), "");
    }

    void pendingWorkIsNeverPrunedOrHiddenByItsName()
    {
        Reviewed run;
        QCOMPARE(run.guest.perform("write plain"), 0);
        const auto survives = [&] {
            beginUndoRecord(run.paths, {"new", "new"}, run.guest.root);
            pruneUndoRecords(run.paths, "new", Duration{-1}, 0);
            return listUndoRecords(run.paths).size() == 2;
        };
        QVERIFY(survives());
        QVERIFY_THROWS_EXCEPTION(Error, requireNothingPending(run.paths, {"new", "shop"}));
        run.host("mv ../shop ../moved");
        QVERIFY(survives());
        fs::rename(run.guest.root.parent_path() / "moved", run.guest.root);
        QCOMPARE(run.apply(), "");
        requireNothingPending(run.paths, {"new", "shop"});
        QVERIFY(!survives());
    }

    void aFolderWithPendingChangesGetsNoSecondMirror()
    {
        Reviewed run{"mkdir inner"};
        QCOMPARE(run.guest.perform("write inner/HEAD"), 0);
        undoFolder(run.paths, run.subject.id, 1, run.guest.root / "inner");
        QVERIFY_THROWS_EXCEPTION(Error, beginReview(run.paths, run.subject.id, 1, {}));
        QCOMPARE(run.apply(), "");
        QVERIFY(fs::exists(beginReview(run.paths, run.subject.id, 1, {})));
    }

    void distrustsTheMirror()
    {
        Reviewed run;
        const Path tree = run.mirror->folder();
        const Path log = tree.parent_path() / mirrorNotesName / journalLogName;
        run.host("cd " + tree.native()
                 + "; mkdir -p .git/hooks; echo x | tee tool "
                   ".git/hooks/pre-commit; chmod 6755 tool; ln -s "
                 + run.guest.root.native() + "/../outside out");
        for (const char* path : {".git/hooks/pre-commit", "tool", "out/file", "../outside/file"})
            writeAll(openFile(log, O_WRONLY | O_APPEND).get(), encodeBase(path, {}));
        QCOMPARE(run.apply(), ".git/hooks/pre-commit");
        QCOMPARE(run.host("stat -c %a tool; ls . ../outside"),
                 "755\n.:\nplain\ntool\n\n../outside:\nfile\n");
        writeFile(log, "cordon mirror 2\n");
        QVERIFY_THROWS_EXCEPTION(Error, run.apply());
        QVERIFY(hasPendingChanges(run.record()));
    }
};

QTEST_GUILESS_MAIN(ReviewTest)
#include "ReviewTest.moc"
