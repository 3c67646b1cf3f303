#include "engine/base/Error.h"
#include "engine/base/Process.h"
#include "engine/crypto/Sha256.h"
#include "engine/undo/Changes.h"
#include "tests/unit/undo/Bench.h"

#include <QTest>

#include <sys/inotify.h>
#include <sys/wait.h>

#include <csignal>
#include <random>

using namespace cordon;
using namespace cordon::test;
using Kind = HostChange::Kind;

namespace {

void changeAtRandom(Bench& bench, std::mt19937& random)
{
    const auto pick = [&] {
        std::string path;
        do {
            path = childPath(path, std::string(1, static_cast<char>('a' + random() % 3)));
        } while (fs::is_directory(fs::symlink_status(bench.root / path)) && random() % 3 != 0);
        return path;
    };
    const std::string path = pick();
    const auto status = fs::symlink_status(bench.root / path);
    const auto choice = random() % 10;
    if (choice < 3 && (!fs::exists(status) || fs::is_regular_file(status)))
        bench.write(path, std::string(random() % 3, static_cast<char>('k' + random() % 9)));
    else if (choice < 4)
        bench.makeFolder(path);
    else if (choice == 4)
        bench.link(path, "nowhere" + std::to_string(random() % 3));
    else if (choice == 5 && !fs::is_symlink(status))
        bench.setMode(path, 0700 | (random() % 0100));
    else if (choice <= 6)
        bench.remove(path);
    else
        bench.rename(path, pick(), choice == 9);
}

QString problemsOf(const Bench& bench, const UndoOutcome& outcome)
{
    QStringList names;
    for (const UndoProblem& problem : outcome.problems)
        names << problem.path.lexically_relative(bench.root).c_str();
    names.sort();
    return names.join(' ');
}

QString changesOf(const Bench& bench)
{
    QStringList lines;
    const Changes changes{bench.record()};
    for (const Change& change : changes.all()) {
        lines << QString::fromStdString("+~->"[static_cast<int>(change.kind)] + change.path
                                        + (change.flag.empty() ? "" : '(' + change.flag + ')'));
    }
    return lines.join(' ');
}

std::string git(const Bench& bench, const std::string& script)
{
    return runChecked("run git",
                      {.arguments = {"sh", "-ec", script},
                       .environment = {{"PATH=/usr/bin:/bin", "GIT_AUTHOR_NAME=Test",
                                        "GIT_COMMITTER_NAME=Test", "EMAIL=t@example.com"}},
                       .folder = bench.root});
}

} // namespace

class UndoHistoryTest : public QObject {
    Q_OBJECT

private slots:
    void randomRunsUndoToAnyStepAndRedo()
    {
        for (unsigned seed = 0; seed < 150; ++seed) {
            std::mt19937 random{seed};
            Bench bench;
            for (const char* path : {"a/a", "a/b/a", "a/b/c/b", "b", "c/c"})
                bench.put(path, path);
            std::map<std::uint64_t, QString> states{{0, bench.snapshot()}};
            for (int run = 0; run < 3; ++run) {
                bench.start();
                for (int count = 0; count < 25; ++count) {
                    changeAtRandom(bench, random);
                    states[bench.step] = bench.snapshot();
                }
                bench.stop();
                for (int count = 0; count < 3; ++count) {
                    const std::uint64_t step = random() % (bench.step + 1);
                    const QString before = bench.snapshot();
                    const UndoOutcome outcome = bench.undo({.points = {{step}}});
                    QVERIFY2(outcome.problems.empty(), qPrintable(QString::number(seed)));
                    // A step that failed stands for the last one that did not, of any run.
                    if (step == 0 || (step % 25 != 1 && states[step] != states[step - 1]))
                        QCOMPARE(bench.snapshot(), states.at(step));
                    if (!outcome.undo.swaps.empty() && random() % 2 == 0) {
                        QCOMPARE(problemsOf(bench, bench.undo({.redo = true})), "");
                        QCOMPARE(bench.snapshot(), before);
                    }
                }
            }
            QCOMPARE(problemsOf(bench, bench.undo()), "");
            QCOMPARE(bench.snapshot(), states.at(0));
            QCOMPARE(changesOf(bench), "");
        }
    }

    void listsNetChangesWithFlaggedOnesFirst()
    {
        Bench bench;
        for (const char* path : {"edited", "gone", "old/file", "same", "package.json"})
            bench.put(path, "one\n");
        bench.start();
        bench.write("draft", "two\n");
        bench.rename("draft", "edited");
        bench.remove("gone");
        bench.rename("old", "new");
        bench.write("same", "one\n");
        bench.write("package.json", "{}");
        bench.write("run", std::string{"\0", 1}, 0755);
        bench.link("up", "../elsewhere");
        bench.link("near", "same");
        QCOMPARE(changesOf(bench), "~package.json(manifest) +run(new executable) "
                                   "+up(link that leaves the workspace) ~edited -gone +near >new");
        const Changes changes{bench.record()};
        QCOMPARE(changes.detailOf(changes.all().at(1), true).note, "binary");
        QVERIFY(changes.detailOf(changes.all().at(3), true).diff.ends_with("-one\n+two\n"));
    }

    void restoresChosenPathsAlone()
    {
        Bench bench;
        for (const char* path : {"docs/a", "docs/b", "moved", "other"})
            bench.put(path, "mine");
        bench.start();
        for (const char* path : {"docs/a", "docs/b", "docs", "other"})
            bench.remove(path);
        bench.rename("moved", "there");
        QCOMPARE(
            problemsOf(bench, bench.undo({{bench.root / "docs/a", bench.root / "x/../there"}})),
            "");
        QVERIFY(bench.has("docs/a") && bench.has("moved"));
        QVERIFY(!bench.has("docs/b") && !bench.has("there") && !bench.has("other"));
        QVERIFY_THROWS_EXCEPTION(Error, bench.undo({{bench.root / "other", bench.root / "typo"}}));
        QVERIFY_THROWS_EXCEPTION(Error, bench.undo({{bench.top}}));
        QVERIFY(!bench.has("other"));
    }

    void neverOverwritesAnEditMadeSince()
    {
        Bench bench;
        for (const char* path : {"after", "between", "deleted", "from", "plain"})
            bench.put(path, "old");
        bench.start();
        for (const char* path : {"after", "between", "plain"})
            bench.write(path, "new");
        bench.put("between", "user");
        bench.write("between", "newer");
        bench.remove("deleted");
        bench.rename("from", "to");
        bench.makeFolder("made");
        bench.stop();
        // With the size and the time as they were.
        const auto time = fs::last_write_time(bench.root / "after");
        for (const char* path : {"after", "deleted", "to", "made/notes"})
            bench.put(path, "own");
        fs::last_write_time(bench.root / "after", time);

        QCOMPARE(problemsOf(bench, bench.undo()), "after between deleted from made to");
        for (const char* path : {"after", "deleted", "to", "made/notes"})
            QCOMPARE(bench.read(path), "own");
        QCOMPARE(bench.read("between"), "newer");
        QCOMPARE(bench.read("plain"), "old");
        bench.put("plain", "later");
        QCOMPARE(problemsOf(bench, bench.undo({.redo = true})), "plain");
        QCOMPARE(bench.read("plain"), "later");
    }

    void neverFollowsAFolderSwappedForALink()
    {
        for (const bool afterPlanning : {false, true}) {
            Bench bench;
            bench.put("src/deleted", "old");
            bench.put("../outside/made", "new");
            bench.start();
            bench.remove("src/deleted");
            bench.write("src/made", "new");
            if (afterPlanning)
                QCOMPARE(prepareUndo(bench.record(), {}).undo.swaps.size(), 2U);
            fs::remove_all(bench.root / "src");
            fs::create_symlink("../outside", bench.root / "src");
            QCOMPARE(problemsOf(bench, afterPlanning ? finishUndo(bench.record()) : bench.undo()),
                     "src/deleted");
            QVERIFY(bench.has("../outside/made") && !bench.has("../outside/deleted"));
        }
    }

    void distrustsTheJournal()
    {
        Bench bench;
        bench.put("../outside", "safe");
        bench.start();
        bench.stop();
        const FileState setId{.mode = S_IFREG | 06755, .copy = FileState::Copy::InJournal};
        const Fd log = openFile(bench.record().journal(0) / "log", O_WRONLY | O_APPEND);
        writeAll(log.get(),
                 encode({.step = 1, .change = {Kind::Remove, "tool"}, .state = setId})
                     + encode({.step = 2, .change = {Kind::Remove, "disk"}, .state = {S_IFBLK}})
                     + encode({.step = 3, .change = {Kind::Rename, "loop/in", "loop"}})
                     + encode({.step = 4, .change = {Kind::Create, "../outside"}}));
        const UndoOutcome outcome = bench.undo();
        QCOMPARE(problemsOf(bench, outcome), "disk");
        QVERIFY(!outcome.complete && !bench.has("disk"));
        QCOMPARE(fs::status(bench.root / "tool").permissions(), fs::perms{0755});
        QCOMPARE(bench.read("../outside"), "safe");

        writeFile(bench.record().journal(0) / "log", "cordon journal 2\n");
        QVERIFY_THROWS_EXCEPTION(Error, bench.undo());
    }

    void survivesAWardenKilledMidStep()
    {
        Bench bench;
        bench.put("log", "old");
        bench.put("stays", "old");
        bench.start();
        const QString before = bench.snapshot();
        bench.journal->begin({Kind::Write, "log"});
        bench.put("log", "half");
        QCOMPARE(problemsOf(bench, bench.undo()), "log");
        bench.rename("log", "log.1");
        bench.journal->begin({Kind::Rename, "never", "stays"});
        writeAll(openFile(bench.record().journal(0) / "log", O_WRONLY | O_APPEND).get(),
                 "\x01\x85");
        bench.stop();
        const UndoOutcome outcome = bench.undo();
        QVERIFY(outcome.problems.empty() && outcome.complete);
        QCOMPARE(bench.snapshot(), before);
    }

    void aKilledUndoIsFinishedLater()
    {
        Bench bench;
        for (int number = 0; number < 2000; ++number)
            bench.put("old/" + std::to_string(number), "mine");
        const QString before = bench.snapshot();
        bench.start();
        bench.rename("old", "new");
        const QString after = bench.snapshot();
        static_cast<void>(prepareUndo(bench.record(), {}));
        QCOMPARE(bench.snapshot(), after);

        // The kernel signals the child at its first change of the folder, which ends it.
        for (const char* folder : {"new", "", "", "old"}) {
            const pid_t child = fork();
            if (child == 0) {
                const int watch = inotify_init();
                inotify_add_watch(watch, (bench.root / folder).c_str(), IN_CREATE | IN_DELETE);
                fcntl(watch, F_SETOWN, getpid());
                fcntl(watch, F_SETSIG, SIGKILL);
                fcntl(watch, F_SETFL, O_ASYNC);
                _exit(static_cast<int>(finishUndo(bench.record()).problems.size()));
            }
            int status = 0;
            waitpid(child, &status, 0);
            QVERIFY(WIFSIGNALED(status) && hasInterruptedUndo(bench.record()));
        }
        QCOMPARE(problemsOf(bench, finishUndo(bench.record())), "");
        QCOMPARE(bench.snapshot(), before);
        QCOMPARE(problemsOf(bench, bench.undo({.redo = true})), "");
        QCOMPARE(bench.snapshot(), after);
    }

    void saysWhatDoesNotFitAndCopiesNoNewFile()
    {
        Bench bench;
        bench.put("small", "old");
        for (int number = 0; number < 50; ++number)
            bench.put("big" + std::to_string(number), std::string(200, 'x'));
        bench.start(100);
        bench.write("fresh", std::string(90, 'x'));
        bench.setMode("fresh", 0600);
        QCOMPARE(fs::file_size(bench.record().journal(0) / "content"), 0U);
        for (int number = 0; number < 50; ++number)
            bench.write("big" + std::to_string(number), "new");
        bench.write("small", "new");
        QCOMPARE(bench.losses.size(), 8U);
        const UndoOutcome outcome = bench.undo();
        QCOMPARE(outcome.problems.size(), 50U);
        QCOMPARE(outcome.problems.front().kind, UndoProblem::Kind::NotKept);
        QCOMPARE(bench.read("big0") + bench.read("small"), "newold");
    }

    void prunesOldRecordsOfSandboxesThatAreGone()
    {
        const Bench bench;
        makePrivateFolder(bench.paths.data / "sandboxes/kept");
        for (const char* id : {"kept", "gone"})
            beginUndoRecord(bench.paths, {id, id}, bench.root);
        QCOMPARE(listUndoRecords(bench.paths).size(), 2U);
        beginUndoRecord(bench.paths, {"new", "new"}, bench.root);
        pruneUndoRecords(bench.paths, "new", Duration{-1});
        QCOMPARE(listUndoRecords(bench.paths).size(), 2U);
        QVERIFY_THROWS_EXCEPTION(Error, static_cast<void>(findUndoRecord(bench.paths, "gone")));
    }

    void restoresGitsFilesAllTogetherOrNotAtAll()
    {
        Bench bench;
        for (const char* path : {".git/HEAD", ".git/refs/main", ".git/objects/old", "file"})
            bench.put(path, "old");
        bench.start();
        for (const char* path : {".git/HEAD", ".git/refs/main", ".git/objects/new", "file"})
            bench.write(path, "new");
        bench.put(".git/refs/main", "user");
        QCOMPARE(problemsOf(bench, bench.undo()), ".git .git/refs/main");
        QCOMPARE(bench.read(".git/HEAD") + bench.read("file"), "newold");
        bench.put(".git/refs/main", "new");
        QCOMPARE(problemsOf(bench, bench.undo({.paths = {bench.root / ".git/HEAD"}})), ".git");
        QCOMPARE(problemsOf(bench, bench.undo()), "");
        QCOMPARE(bench.read(".git/HEAD") + bench.read(".git/objects/new"), "oldnew");
    }

    void completesNoGitFolderAroundTheGuestsSettings()
    {
        Bench bench;
        for (const char* path : {"d/HEAD", "d/objects/old"})
            bench.put(path, "old");
        const QString original = bench.snapshot();
        bench.start();
        bench.remove("d/HEAD");
        bench.makeFolder("d/refs");
        bench.write("d/config", "[core]\nfsmonitor = x\n");
        QCOMPARE(problemsOf(bench, bench.undo({.paths = {bench.root / "d/HEAD"}})), "d");
        QVERIFY(!bench.has("d/HEAD"));
        QCOMPARE(problemsOf(bench, bench.undo({.paths = {bench.root / "d"}})), "");
        QCOMPARE(bench.snapshot(), original);
    }

    void bringsNoSettingsOfTheGuestsIntoAGitFolder()
    {
        Bench bench;
        bench.start();
        bench.makeFolder("d");
        bench.write("d/config", "[core]\nfsmonitor = x\n");
        const Point planted{bench.step};
        QCOMPARE(problemsOf(bench, bench.undo({.paths = {bench.root / "d/config"}})), "");
        bench.makeFolder("d/objects");
        bench.makeFolder("d/refs");
        bench.write("d/HEAD", "ref: refs/heads/main\n");
        QCOMPARE(problemsOf(bench, bench.undo({.redo = true})), "d");
        QCOMPARE(problemsOf(bench, bench.undo({{bench.root / "d/config"}, {planted}})), "d");
        QVERIFY(!bench.has("d/config"));
        QCOMPARE(problemsOf(bench, bench.undo({.points = {planted}})), "");
        QVERIFY(bench.has("d/config") && !bench.has("d/HEAD"));
    }

    void namesProtectedPathsChangedInGitAlone()
    {
        Bench bench;
        for (const char* path : {"CLAUDE.md", "AGENTS.md", "plain"})
            bench.put(path, "old");
        git(bench, "git init -qb main; git add .; git commit -qm first");
        bench.start();
        bench.write("AGENTS.md", "approved");
        git(bench, "blob=$(echo obey | git hash-object -w --stdin); git add AGENTS.md;"
                   "stage() { git update-index --add --cacheinfo 100644,$blob,$1; };"
                   "stage CLAUDE.md; stage plain; git commit -qm second;"
                   "git add CLAUDE.md; stage sub/.envrc");
        bench.stop();
        QStringList found;
        for (const auto& [path, where] : gitFindingsOf(bench.record()).smuggled)
            found << QString::fromStdString(path + " in " + where);
        QCOMPARE(found.join(", "), "CLAUDE.md in refs/heads/main, sub/.envrc in the index");
    }

    void reportsProtectedFilesChangedOutside()
    {
        Bench bench;
        for (const char* path : {"CLAUDE.md", "deep/er/AGENTS.md", ".vscode/tasks.json", "plain"})
            bench.put(path, "old");
        git(bench, "git init -q; git add deep");
        bench.start();
        bench.write("CLAUDE.md", "approved");
        for (const char* path : {"deep/er/AGENTS.md", ".git/hooks/pre-commit", "plain"})
            bench.put(path, "outside");
        fs::remove(bench.root / ".vscode/tasks.json");
        const std::vector<Event> events = bench.stop();
        QVERIFY(events.at(0).inputParams.find(toHex(sha256("approved"))) != std::string::npos);
        QStringList outside;
        for (const Event& event : events) {
            if (event.action == "config.outside_change")
                outside << Path{event.resourceName}.lexically_relative(bench.root).c_str();
        }
        QCOMPARE(outside.join(' '), ".git/hooks/pre-commit .vscode/tasks.json deep/er/AGENTS.md");
    }
};

QTEST_GUILESS_MAIN(UndoHistoryTest)
#include "UndoHistoryTest.moc"
