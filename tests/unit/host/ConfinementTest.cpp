#include "engine/warden/PlanAccess.h"

#include <QTemporaryDir>
#include <QTest>

#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>

using namespace cordon;

namespace {

constexpr int killed = -SIGSYS;

/// The error number that `attempt` leaves in a confined child, 0 if it succeeds, or minus the
/// signal that ended it.
int errorWithin(const std::vector<FolderAccess>& folders, const std::function<long()>& attempt)
{
    const pid_t child = fork();
    if (child == 0) {
        const rlimit noCore{};
        setrlimit(RLIMIT_CORE, &noCore);
        try {
            confine(folders);
        } catch (const std::exception&) {
            _exit(255);
        }
        // Before _exit, AddressSanitizer would make a call that is refused.
        syscall(SYS_exit_group, attempt() < 0 ? errno : 0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

int errorInConfinement(const Path& scratch, const std::function<long()>& attempt)
{
    return errorWithin({{scratch / "workspace", true}, {scratch / "mount", false}}, attempt);
}

} // namespace

class ConfinementTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    Path m_scratch = m_folder.path().toStdString();

    int opening(const char* file, int flags)
    {
        const Path path = m_scratch / file;
        return errorInConfinement(m_scratch, [&] { return open(path.c_str(), flags, 0600); });
    }

private slots:
    void initTestCase()
    {
        for (const char* folder : {"workspace", "mount", "state"})
            writeFile(makePrivateFolder(m_scratch / folder) / "file", "text");
    }

    void aWardenReachesOnlyItsShares()
    {
        QCOMPARE(opening("workspace/new", O_WRONLY | O_CREAT), 0);
        QCOMPARE(opening("mount/file", O_RDONLY), 0);
        QCOMPARE(opening("mount/file", O_WRONLY), EACCES);
        QCOMPARE(opening("state/file", O_RDONLY), EACCES);
        QCOMPARE(opening("state/new", O_WRONLY | O_CREAT), EACCES);
        QVERIFY(opening("mount/file", O_RDONLY | O_TRUNC) != 0);
        QCOMPARE(readFile(m_scratch / "mount/file"), "text");
    }

    void aReviewedRunsWardenOnlyReadsTheHost()
    {
        for (const char* part : {"mirror/tree", "mirror/notes"})
            makePrivateFolder(m_scratch / part);
        const Share share{
            .host = m_scratch / "workspace", .writable = true, .mirror = m_scratch / "mirror"};
        const auto errorOf = [&](const char* file, int flags) {
            const Path path = m_scratch / file;
            return errorWithin(accessFor({{share}}),
                               [&] { return open(path.c_str(), flags, 0600); });
        };
        QCOMPARE(errorOf("workspace/file", O_RDONLY), 0);
        QCOMPARE(errorOf("workspace/file", O_WRONLY), EACCES);
        QCOMPARE(errorOf("workspace/other", O_WRONLY | O_CREAT), EACCES);
        QCOMPARE(errorOf("mirror/tree/file", O_WRONLY | O_CREAT), 0);
        QCOMPARE(errorOf("mirror/other", O_WRONLY | O_CREAT), EACCES);
    }

    void aWardenCanMakeNoSocket()
    {
        for (const int family : {AF_UNIX, AF_INET, AF_INET6})
            QCOMPARE(errorInConfinement(m_scratch, [=] { return socket(family, SOCK_STREAM, 0); }),
                     killed);
        // Nor turn one that it was given elsewhere. Without the filter this would be EBADF.
        QCOMPARE(errorInConfinement(m_scratch, [] { return ::connect(-1, nullptr, 0); }), killed);
    }

    void aHarmlessCallThatIsNotListedOnlyFails()
    {
        QCOMPARE(errorInConfinement(m_scratch, [] { return chdir("/"); }), EPERM);
    }

    void aWardenTouchesNoOtherProcess()
    {
        const pid_t self = getpid();
        QCOMPARE(errorInConfinement(m_scratch, [] { return execl("/bin/true", "true", nullptr); }),
                 killed);
        QCOMPARE(errorInConfinement(m_scratch, [=] { return kill(self, 0); }), killed);
        QCOMPARE(errorInConfinement(m_scratch, [=] { return ptrace(PTRACE_SEIZE, self, 0, 0); }),
                 killed);
    }
};

QTEST_GUILESS_MAIN(ConfinementTest)
#include "ConfinementTest.moc"
