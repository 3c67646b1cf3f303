// The limits on shared files, on changes to them, and on what is taken from the user's home.

#include "engine/base/GitSettings.h"
#include "engine/base/Json.h"
#include "engine/base/Process.h"
#include "engine/home/KeptHome.h"
#include "engine/home/OwnSettings.h"
#include "engine/masks/EnvChoices.h"
#include "engine/masks/MaskedText.h"
#include "engine/undo/Changes.h"
#include "tests/unit/developer/Folder.h"
#include "tests/unit/files/ForgedGuest.h"
#include "tests/unit/limits/Edge.h"
#include "tests/unit/undo/Bench.h"

#include <sys/resource.h>

using namespace cordon;
using namespace cordon::test;

namespace {

OwnSettings gatherFrom(const Folder& home)
{
    return gatherOwnSettings(home.path, HomeRules{"claude"});
}

void putSparse(const Folder& home, const std::string& file, std::size_t size)
{
    home.write(file, "");
    resize_file(home.path / file, size);
}

std::string linesOf(std::size_t bytes)
{
    return numbered(bytes / 64, std::string(63, 'x') + '\n');
}

/// Why a run's change to a file has no diff, or nothing.
std::string noteOn(const std::string& before, const std::string& after)
{
    Bench bench;
    bench.put("file", before);
    bench.start();
    bench.write("file", after);
    const Changes changes{bench.record()};
    return changes.detailOf(changes.all().at(0), true).note;
}

Folder inMemory()
{
    return {QTemporaryDir{"/dev/shm/cordon-XXXXXX"}};
}

/// Adds empty files, named by the numbers from `first` to `last`.
void addFiles(const Path& folder, int first, int last)
{
    const Fd place = openFile(makePrivateFolder(folder), O_PATH);
    for (int number = first; number <= last; ++number)
        checked(mknodat(place.get(), std::to_string(number).c_str(), S_IFREG | 0644, 0), "add");
}

/// The number of the Errno that `step` throws, or 0.
int errnoOf(const std::function<void()>& step)
try {
    step();
    return 0;
} catch (const Errno& failure) {
    return failure.number;
}

struct HomeRun {
    explicit HomeRun(const Folder& kept)
        : guest{"",
                [&](FileGate::Settings& settings) {
                    settings.root = kept.path;
                    settings.scratch = scratch.path;
                    settings.protectedPaths.reset();
                    settings.privatePaths = HomeRules{"claude"}.privatePaths();
                }},
          home{kept.path, scratch.path, HomeRules{"claude"}, [](const FileEvent&) {}}
    {
    }

    Folder scratch = inMemory();
    ForgedGuest guest;
    KeptHome home;
};

/// Whether an approved edit to each of some guarded files lasts. Empty folders lie beside theirs.
bool editsAreKept(std::size_t files, const std::string& content, std::size_t folders = 0)
{
    const Folder kept = inMemory();
    const std::string memory = ".claude/agent-memory/";
    std::vector<std::string> paths;
    while (paths.size() < files)
        kept.write(paths.emplace_back(memory + "notes/" + std::to_string(paths.size())), content);
    for (std::size_t number = 0; number < folders; ++number)
        create_directory(kept.path / memory / std::to_string(number));

    HomeRun run{kept};
    for (const std::string& path : paths) {
        ForgedGuest::OpenFile file;
        if (run.guest.open(path, O_WRONLY, file) != 0 || run.guest.write(file, "y") != 0)
            qFatal("the guest cannot edit its copy");
        run.guest.close(file);
    }
    run.home.look();
    errnoOf([&] { std::ignore = run.home.keep(run.home.proposal().diff, "approval"); });
    return std::ranges::all_of(
        paths, [&](const std::string& path) { return readFile(kept.path / path)[0] == 'y'; });
}

/// The parameters of config.digest.
Json digestOf(const Bench& bench)
{
    beginUndoRecord(bench.paths, bench.subject, bench.root);
    return parseJson(
        recordProtectedFiles(bench.paths, bench.subject, bench.root, {}, false).at(0).inputParams);
}

void runIn(const Path& folder, const std::string& script)
{
    runChecked("run " + script, {.arguments = {"sh", "-ec", script},
                                 .environment = std::vector<std::string>{"PATH=/usr/bin:/bin"},
                                 .folder = folder});
}

} // namespace

class FileLimitsTest final : public QObject {
    Q_OBJECT
private slots:
    void openFilesAreBounded()
    {
        rlimit files{};
        getrlimit(RLIMIT_NOFILE, &files);
        if (files.rlim_max < 17'000)
            QSKIP("This process may not open that many files.");
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);

        ForgedGuest guest{"touch notes"};
        ForgedGuest::OpenFile last;
        for (int count = 0; count < 16'384; ++count)
            QCOMPARE(guest.open("notes", O_RDONLY, last), 0);
        ForgedGuest::OpenFile further;
        QCOMPARE(guest.open("notes", O_RDONLY, further), ENFILE);
        guest.close(last);
        QCOMPARE(guest.open("notes", O_RDONLY, further), 0);
    }

    void aGitConfigIsBounded()
    {
        ForgedGuest guest;
        QCOMPARE(guest.perform("mkdir a; mkdir a/.git"), 0);
        QCOMPARE(guest.write("a/.git/config", std::string(1 << 20, '#')), 0);
        ForgedGuest::OpenFile file;
        QCOMPARE(guest.open("a/.git/config", O_WRONLY, file), 0);
        QCOMPARE(guest.write(file, "#", 1 << 20), EACCES);
        QCOMPARE(file_size(guest.root / "a/.git/config"), 1U << 20);
    }

    void aGuardedFileIsBounded()
    {
        ForgedGuest guest{"truncate -s 16777216 CLAUDE.md; truncate -s 16777217 AGENTS.md",
                          [](FileGate::Settings& settings) { settings.asks = true; }};
        QCOMPARE(guest.chmod("CLAUDE.md", 0600), 0);
        QCOMPARE(guest.chmod("AGENTS.md", 0600), EFBIG);
    }

    void aLargeEnvFileIsOneSecret()
    {
        const auto isReadByLine = [](std::size_t size) {
            return assignmentsIn(padded("PORT=80\n", size, ' ')).at(0).name == "PORT";
        };
        VERIFY_EDGE(isReadByLine, 1 << 20);
    }

    void aLargeChangeIsOnlyNamed()
    {
        const std::string whole = linesOf(1 << 20);
        QCOMPARE(noteOn(whole.substr(64), whole), "");
        QCOMPARE(noteOn(whole, whole + '\n'), "too large to show");
        QCOMPARE(noteOn("", linesOf(250 << 10)), "");
        QCOMPARE(noteOn("", linesOf(256 << 10)), "too large to show");
    }

    void aSettingsFileIsBounded()
    {
        const SettingsFile file{"settings.json"};
        const auto parse = [&](std::size_t size) {
            std::ignore = file.parse(padded("{}", size, ' '));
        };
        VERIFY_LIMIT(parse, 2 << 20, "larger than 2 MiB");
    }

    void ownFilesAreBoundedInNumberAndDepth()
    {
        const Folder many;
        for (int number = 0; number <= 5000; ++number)
            many.write(".claude/skills/a/" + std::to_string(number) + ".md", "");
        const OwnSettings own = gatherFrom(many);
        QCOMPARE(own.files.size(), 5000U);
        QCOMPARE(own.skipped.size(), 1U);
        QVERIFY(own.skipped.begin()->second.starts_with("there are too many files"));

        const auto isTaken = [](std::size_t folders) {
            const Folder home;
            home.write(".claude/skills/" + numbered(folders - 2, "d/") + "a.md", "");
            return gatherFrom(home).files.size() == 1;
        };
        VERIFY_EDGE(isTaken, 24);
    }

    void ownFilesAreBoundedInSize()
    {
        const Folder large;
        putSparse(large, ".claude/skills/a/data", (16 << 20) + 1);
        QCOMPARE(gatherFrom(large).skipped.at(".claude/skills/a/data"), "it is too large");

        const Folder many;
        for (int number = 0; number < 5; ++number)
            putSparse(many, ".claude/skills/a/" + std::to_string(number), 16 << 20);
        const OwnSettings own = gatherFrom(many);
        QCOMPARE(own.files.size(), 4U);
        QCOMPARE(own.skipped.size(), 1U);
    }

    void largeGlobalIgnoresAreLeftOut()
    {
        const Folder home;
        const Folder workspace;
        qputenv("XDG_CONFIG_HOME", home.path.c_str());
        qputenv("GIT_CONFIG_GLOBAL", "/dev/null");
        qputenv("GIT_CONFIG_NOSYSTEM", "1");
        const auto isTaken = [&](std::size_t size) {
            home.write("git/ignore", std::string(size, '#'));
            return !readGitSettings(workspace.path).ignores.empty();
        };
        VERIFY_EDGE(isTaken, 256 << 10);
    }

    void theSearchForEnvFilesIsBounded()
    {
        const Folder workspace = inMemory();
        workspace.write("app/.env", "DB_PASSWORD=dummy-value-1234\n");
        addFiles(workspace.path, 3, 100'000);
        QCOMPARE(secretsInWorkspace(workspace.path).size(), 1U);
        workspace.write("more", "");
        QCOMPARE(secretsInWorkspace(workspace.path).size(), 0U);
    }

    void knownFilesAreBounded()
    {
        // One name that the host keeps replacing takes the least memory. The root is the first.
        Nodes nodes{Stat{}, [](Node&) {}};
        Stat status{.st_mode = S_IFREG};
        const auto lookUp = [&] { nodes.lookUp(nodes.at(Nodes::rootId), "file", status); };
        for (status.st_ino = 2; status.st_ino <= 2'000'000; ++status.st_ino)
            lookUp();
        QCOMPARE(errnoOf(lookUp), ENOMEM);
    }

    void aLargeFolderIsNotMoved()
    {
        const Folder root = inMemory();
        addFiles(root.path / "a", 0, 200'000);
        ForgedGuest guest{"", [&](FileGate::Settings& settings) { settings.root = root.path; }};
        // Towards a locked place its entries are only counted. Matching each would take seconds.
        QCOMPARE(guest.rename("a", "deploy"), EXDEV);
        QCOMPARE(guest.remove("a/0"), 0);
        QCOMPARE(guest.rename("a", "deploy"), EACCES);
    }

    void furtherLinksAreNotFollowed()
    {
        // Their folder is a protected entry too, so the last that it lists is one too many.
        const Folder root = inMemory();
        const Path links = makePrivateFolder(root.path / ".vscode");
        // Listings in memory go by age, one way or the other. Each further target would take long.
        for (int number = 0; number < 20'000; ++number) {
            const std::string name = std::to_string(number);
            fs::create_symlink(number < 2 || number >= 19'998 ? "../" + name : "../shared",
                               links / name);
        }
        std::vector<std::string> targets;
        for (const auto& entry : fs::directory_iterator{links})
            targets.push_back(fs::read_symlink(entry).filename());
        ForgedGuest guest{"", [&](FileGate::Settings& settings) { settings.root = root.path; }};
        QCOMPARE(guest.write(targets.at(19'998)), EACCES);
        QCOMPARE(guest.write(targets.at(19'999)), 0);
    }

    void aGuardedChangesEntriesAreBounded()
    {
        const Folder stage = inMemory();
        ForgedGuest guest{"", [&](FileGate::Settings& settings) {
                              settings.asks = true;
                              settings.scratch = stage.path;
                          }};
        // Folders add nothing to the diff, which has a limit of its own.
        QCOMPARE(guest.makeFolder(".vscode"), 0);
        for (int number = 2; number <= 10'000; ++number)
            QCOMPARE(guest.makeFolder(".vscode/" + std::to_string(number)), 0);
        QCOMPARE(guest.gate->stagedChanges().all().size(), 10'000U);
        QCOMPARE(guest.makeFolder(".vscode/more"), 0);
        QCOMPARE(errnoOf([&] { std::ignore = guest.gate->stagedChanges(); }), EFBIG);
    }

    void aHomesGuardedFilesAreBounded()
    {
        const std::string largest = linesOf(1 << 20);
        QVERIFY(editsAreKept(16, largest));
        QVERIFY(!editsAreKept(17, largest));
        QVERIFY(!editsAreKept(1, largest + '\n'));
        // The file and the three folders above it count too.
        const auto entries = [](std::size_t count) { return editsAreKept(1, "x\n", count - 4); };
        VERIFY_EDGE(entries, 10'000);
    }

    void aHomesLargeFilesAreNotCopied()
    {
        const Folder kept = inMemory();
        for (const std::string folder : {"", ".claude/plans/"}) {
            putSparse(kept, folder + "fits", 16 << 20);
            putSparse(kept, folder + "large", (16 << 20) + 1);
        }
        HomeRun run{kept};
        QVERIFY(run.guest.find("fits") != 0);
        QVERIFY(run.guest.find("large") == 0);
        QCOMPARE(run.guest.rename(".claude/plans/fits", "fits"), 0);
        QCOMPARE(run.guest.rename(".claude/plans/large", "large"), EFBIG);
    }

    void aFullJournalNotesNoMore()
    {
        const Folder root;
        const Folder store;
        QString loss;
        UndoJournal journal{
            root.path, store.path, 0,
            [&](const std::string&, const std::string& why) { loss = why.c_str(); }};
        const std::string path = numbered(15, std::string(250, 'x') + '/');
        const HostChange change{HostChange::Kind::Rename, path + 'b', path + 'a'};
        for (int count = 0; count < 50'000 && loss.isEmpty(); ++count)
            journal.end(journal.begin(change), false);
        QVERIFY2(loss.contains("cannot be noted"), qPrintable(loss));
        const Path log = store.path / journalLogName;
        QVERIFY(file_size(log) > 255U << 20 && file_size(log) <= 256U << 20);
        QVERIFY(!checkJournalHeader(openFile(log, O_RDONLY)));
    }

    void anEditToALargeFileIsKnownByItsTime()
    {
        const auto isNoticed = [](std::size_t size, int secondsLater = 0) {
            Bench bench;
            bench.put("file", "");
            bench.start();
            bench.write("file", std::string(size, 'x'));
            const auto time = last_write_time(bench.root / "file");
            bench.put("file", std::string(size, 'y'));
            last_write_time(bench.root / "file", time + std::chrono::seconds{secondsLater});
            const Changes changes{bench.record()};
            return changes.detailOf(changes.all().at(0), false).editedSince;
        };
        VERIFY_EDGE(isNoticed, 256 << 10);
        QVERIFY(isNoticed((256 << 10) + 1, 1));
    }

    void pathsInGitAloneAreBounded()
    {
        const Bench bench;
        addFiles(bench.root / ".vscode", 1, 201);
        runIn(bench.root, "git init -q; git add .vscode; rm -r .vscode");
        QCOMPARE(findSmuggled(bench.top, bench.root, {}).smuggled.size(), 200U);
    }

    void aDigestSaysWhenItIsIncomplete()
    {
        const auto files = [](int count) {
            const Bench bench;
            addFiles(bench.root / ".vscode", 1, count);
            return digestOf(bench).at("complete") == true;
        };
        VERIFY_EDGE(files, 1000);
        const auto entries = [](int count) {
            const Bench bench;
            addFiles(bench.root, 1, count);
            return digestOf(bench).at("complete") == true;
        };
        VERIFY_EDGE(entries, 20'000);
        const auto tracked = [](int count) {
            const Bench bench;
            runIn(bench.root, "git init -q; seq -f \"100644 $(git hash-object /dev/null)\t%05g\" "
                                  + std::to_string(count) + " | git update-index --index-info");
            return digestOf(bench).at("complete") == true;
        };
        VERIFY_EDGE(tracked, 50'000);
    }

    void aLargeProtectedFileIsNotHashed()
    {
        const Bench bench;
        bench.put("AGENTS.md", std::string(4 << 20, 'x'));
        bench.put("CLAUDE.md", std::string((4 << 20) + 1, 'x'));
        const Json files = digestOf(bench).at("files");
        QCOMPARE(files.at("AGENTS.md").get<std::string>().size(), 64U);
        QVERIFY(files.at("CLAUDE.md").get<std::string>().starts_with("size:4194305,time:"));
    }
};

QTEST_GUILESS_MAIN(FileLimitsTest)
#include "FileLimitsTest.moc"
