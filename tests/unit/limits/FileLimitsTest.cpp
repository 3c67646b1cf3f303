// The limits on shared files, on changes to them, and on what is taken from the user's home.

#include "engine/base/GitSettings.h"
#include "engine/base/Json.h"
#include "engine/home/OwnSettings.h"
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
};

QTEST_GUILESS_MAIN(FileLimitsTest)
#include "FileLimitsTest.moc"
