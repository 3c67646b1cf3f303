// A machine's kernel sends neither OPEN nor RELEASE, and keeps what it has read for long.

#include "engine/wire/Protocol.h"
#include "tests/unit/files/ForgedGuest.h"

#include <QTest>

#include <sys/resource.h>

using namespace cordon;
using test::ForgedGuest;

namespace {

struct StepCounter final : Journal {
    std::uint64_t begin(const HostChange&) override { return ++begun; }
    void end(std::uint64_t, bool) override { ++ended; }

    std::uint64_t begun = 0;
    std::uint64_t ended = 0;
};

ForgedGuest::OpenFile opened(ForgedGuest& guest, const std::string& path)
{
    return {guest.find(path)};
}

int getAttributes(ForgedGuest& guest, const ForgedGuest::OpenFile& file)
{
    return guest.send(FUSE_GETATTR, file.node, std::string{bytesOf(fuse_getattr_in{})});
}

bool heard(ForgedGuest& guest, int notification)
{
    return std::ranges::count(std::exchange(guest.notifications, {}), notification) > 0;
}

std::size_t openDescriptors()
{
    using Folder = std::filesystem::directory_iterator;
    return static_cast<std::size_t>(std::distance(Folder{"/proc/self/fd"}, Folder{}));
}

} // namespace

class UnopenedFilesTest : public QObject {
    Q_OBJECT
private slots:
    void initTestCase() { ForgedGuest::sendsOpens = false; }

    void aProtectedFileTakesNoChangeByItsNode()
    {
        ForgedGuest guest{"echo a > .cordon.toml; echo b > CLAUDE.md"};
        const std::string before = guest.snapshot();
        for (const char* path : {".cordon.toml", "CLAUDE.md", ".git/config"}) {
            const auto file = opened(guest, path);
            const auto send = [&](std::uint32_t opcode, const auto& body) {
                return guest.send(opcode, file.node, std::string{bytesOf(body)});
            };
            QVERIFY(guest.read(file) != "(absent)");
            QCOMPARE(guest.write(file, "x"), EACCES);
            QCOMPARE(send(FUSE_FALLOCATE, fuse_fallocate_in{.length = 99}), EACCES);
            for (const std::uint32_t how : {0, FATTR_FH, FATTR_MTIME})
                QCOMPARE(send(FUSE_SETATTR, fuse_setattr_in{.valid = FATTR_SIZE | how}), EACCES);
        }
        QCOMPARE(guest.snapshot(), before);
    }

    void aFileThatBecameAConfigIsCheckedAtItsNextWrite()
    {
        ForgedGuest guest{"echo '[core]' > c"};
        const auto file = opened(guest, "c");
        QCOMPARE(guest.write(file, "["), 0);
        QCOMPARE(guest.rename("c", ".git/config.worktree"), 0);
        QCOMPARE(guest.write(file, "pager = x\n", 7), EACCES);
        QCOMPARE(guest.onHost("cat .git/config.worktree"), "[core]\n");
    }

    void aRemovedFileLivesOnButChangesNoOtherName()
    {
        ForgedGuest guest{"echo old > scratch; echo a > twin; ln twin ../outside/twin"};
        const auto scratch = opened(guest, "scratch");
        const auto twin = opened(guest, "twin");
        QCOMPARE(guest.perform("rm scratch; rm twin"), 0);
        QCOMPARE(guest.write(scratch, "new"), 0);
        QCOMPARE(guest.read(scratch), "new\n");
        QCOMPARE(guest.write(twin, "x"), ESTALE);
        QCOMPARE(guest.onHost("cat ../outside/twin"), "a\n");
    }

    void aFileThatTheHostReplacedCanBeReadButNotWritten()
    {
        ForgedGuest guest;
        const auto file = opened(guest, "plain");
        guest.onHost("echo new > draft; mv draft plain");
        QCOMPARE(guest.read(file), "text\n");
        guest.gate->relayHostChanges();
        QCOMPARE(guest.read(file), "text\n");
        QCOMPARE(guest.write(file, "x"), ESTALE);
        QCOMPARE(guest.read("plain"), "new\n");
    }

    void aStepLastsUntilTheCloseIsReported()
    {
        StepCounter journal;
        ForgedGuest guest{"", [&](FileGate::Settings& settings) { settings.journal = &journal; }};
        const auto file = opened(guest, "plain");
        QCOMPARE(guest.write(file, "a") + guest.write(file, "b", 1), 0);
        QCOMPARE(std::pair(journal.begun, journal.ended), std::pair(1UL, 0UL));
        guest.close(file);
        QCOMPARE(journal.ended, 1UL);

        // A guest that reports nothing gains nothing.
        QCOMPARE(guest.write(file, "c"), 0);
        guest.gate->closeWriters();
        QCOMPARE(std::pair(journal.begun, journal.ended), std::pair(2UL, 2UL));
        QCOMPARE(guest.events.size(), 2U);
    }

    void aWatchedFileCannotBeReadUnopened()
    {
        ForgedGuest guest{"", [](FileGate::Settings& settings) { settings.watched = {"plain"}; }};
        QCOMPARE(guest.read(opened(guest, "plain")), "(absent)");
        QCOMPARE(guest.read("plain"), "text\n");
        QCOMPARE(guest.events.size(), 1U);
    }

    void whatTheGuestWroteStaysInItsMemory()
    {
        ForgedGuest guest{"touch -d yesterday plain"};
        QCOMPARE(guest.write("plain"), 0);
        guest.gate->relayHostChanges();
        QCOMPARE(getAttributes(guest, opened(guest, "plain")), 0);
        QVERIFY(guest.notifications.empty());
    }

    void anEditThroughAnotherNameDropsThePages()
    {
        ForgedGuest guest{"touch -d yesterday plain; ln plain ../outside/twin"};
        const auto file = opened(guest, "plain");
        QCOMPARE(guest.read(file), "text\n");
        QCOMPARE(getAttributes(guest, file), 0);
        QVERIFY(!heard(guest, fuseStalePages));
        guest.onHost("echo next > ../outside/twin");
        QCOMPARE(getAttributes(guest, file), 0);
        QVERIFY(heard(guest, fuseStalePages));
    }

    void lostEventsMakeTheGuestForgetEverything()
    {
        ForgedGuest guest{"mkdir a b; touch a/1 a/2 b/file"};
        QVERIFY(guest.find("a/1") != 0 && guest.find("b/file") != 0);
        const Path limit = "/proc/sys/fs/inotify/max_queued_events";
        for (int count = std::stoi(readFile(limit)); count >= 0; --count)
            chmod((guest.root / (count % 2 == 0 ? "a/1" : "a/2")).c_str(), 0600);
        guest.gate->relayHostChanges();
        QVERIFY(heard(guest, FUSE_NOTIFY_INVAL_ENTRY));
    }

    void descriptorsAreBounded()
    {
        rlimit files{};
        getrlimit(RLIMIT_NOFILE, &files);
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
        const std::size_t count = FileGate::maxKeptFiles + 200;
        ForgedGuest guest{"seq " + std::to_string(count) + " | xargs touch"};
        const std::size_t before = openDescriptors();
        for (std::size_t name = 1; name <= count; ++name)
            QCOMPARE(guest.read(std::to_string(name)), "");
        QCOMPARE(openDescriptors(), before + FileGate::maxKeptFiles);
    }

    void movingItsLikeOntoALockedFileChangesNothing()
    {
        ForgedGuest guest{"umask 22; echo same | tee .cordon.toml a.pem"};
        const std::string look = "stat -c '%i %z' .cordon.toml; ls -A";
        const std::string before = guest.onHost(look);
        QCOMPARE(guest.perform("write x same; mv x .cordon.toml"), 0);
        QCOMPARE(guest.onHost(look), before);
        QCOMPARE(guest.perform("write x sane; mv x .cordon.toml"), EACCES);
        QCOMPARE(guest.perform("write x same; chmod 755 x; mv x .cordon.toml"), EACCES);
        // Whether a guess is right would tell a hidden file's content.
        QCOMPARE(guest.perform("write y same; mv y a.pem"), EACCES);
    }
};

QTEST_GUILESS_MAIN(UnopenedFilesTest)
#include "UnopenedFilesTest.moc"
