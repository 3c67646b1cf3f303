#include "engine/guest/Observer.h"

#include "engine/base/Json.h"
#include "engine/base/Sockets.h"
#include "engine/base/Text.h"
#include "engine/guest/Network.h"
#include "engine/guest/PrivateFolders.h"
#include "engine/guest/ProcessLine.h"
#include "engine/guest/SyscallFilter.h"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include <climits>
#include <thread>

namespace cordon::guest {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxCommandBytes = 4096;
constexpr std::size_t maxArguments = 256;
constexpr std::size_t maxQueuedBytes = 256 * 1024;

/// The process that made a call, while it waits.
class Caller {
public:
    explicit Caller(const seccomp_notif& call) : m_call{call} {}

    [[nodiscard]] std::uint64_t argument(int index) const { return m_call.data.args[index]; }

    /// How many bytes could be read.
    std::size_t read(std::uint64_t address, void* into, std::size_t size) const
    {
        const iovec local{into, size};
        const iovec remote{std::bit_cast<void*>(address), size};
        const auto count =
            process_vm_readv(static_cast<pid_t>(m_call.pid), &local, 1, &remote, 1, 0);
        return count < 0 ? 0 : static_cast<std::size_t>(count);
    }

    [[nodiscard]] std::string text(std::uint64_t address) const
    {
        std::string bytes(PATH_MAX, '\0');
        bytes.resize(strnlen(bytes.data(), read(address, bytes.data(), bytes.size())));
        return bytes;
    }

    [[nodiscard]] Path path(int folderIndex, int pathIndex) const
    {
        const Path given = text(argument(pathIndex));
        if (given.is_absolute())
            return given.lexically_normal();
        const int folder = folderIndex < 0 ? AT_FDCWD : static_cast<int>(argument(folderIndex));
        const Path base = fs::read_symlink(
            proc() / (folder == AT_FDCWD ? "cwd" : "fd/" + std::to_string(folder)));
        return given.empty() ? base : (base / given).lexically_normal();
    }

    [[nodiscard]] std::string description() const
    {
        return processLine(static_cast<int>(m_call.pid));
    }

private:
    [[nodiscard]] Path proc() const { return "/proc/" + std::to_string(m_call.pid); }

    const seccomp_notif& m_call;
};

bool wouldFailAnyway(const WriteCall& kind, const Caller& caller, const Path& path)
{
    const bool present = fs::exists(fs::symlink_status(path));
    if (kind.openFlags >= 0)
        return !present && (caller.argument(kind.openFlags) & O_CREAT) == 0;
    return kind.needs == (present ? WriteCall::Needs::Absent : WriteCall::Needs::Present);
}

} // namespace

Observer::Observer(Loop& loop, Channel reports, Network& network, PrivateFolders& privateFolders,
                   std::vector<Path> writableFolders)
    : m_loop{loop}, m_reports{std::move(reports)}, m_network{network},
      m_privateFolders{privateFolders}, m_writableFolders{std::move(writableFolders)}
{
    m_reports.start({.onDrain = [this] {
        m_congested = false;
        m_congested.notify_all();
    }});
}

void Observer::watch(Fd courier)
{
    std::thread{[this, courier = std::move(courier)]() mutable {
        std::array<char, 1> byte{};
        std::deque<Fd> listeners;
        TEMP_FAILURE_RETRY(receiveWithFd(courier.get(), byte, listeners));
        courier = {};
        if (!listeners.empty())
            serve(listeners.front());
    }}.detach();
}

void Observer::serve(const Fd& listener)
{
    pollfd waiting{listener.get(), POLLIN, 0};
    while (TEMP_FAILURE_RETRY(poll(&waiting, 1, -1)) > 0 && (waiting.revents & POLLHUP) == 0) {
        seccomp_notif call{};
        if (ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_RECV, &call) < 0)
            continue;
        std::optional<int> outcome;
        try {
            outcome = inspect(call);
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch)
            // The caller has died, or passed nonsense, which the kernel is about to tell it.
        }
        seccomp_notif_resp proceed{
            .id = call.id,
            .error = -outcome.value_or(0),
            .flags = outcome ? 0U : std::uint32_t{SECCOMP_USER_NOTIF_FLAG_CONTINUE}};
        TEMP_FAILURE_RETRY(ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_SEND, &proceed));
    }
}

std::optional<int> Observer::inspect(const seccomp_notif& call)
{
    const auto kind = std::ranges::find(writeCalls(), call.data.nr, &WriteCall::number);
    if (kind != writeCalls().end())
        return inspectWrite(call, *kind);
    call.data.nr == SYS_connect ? inspectConnect(call) : inspectExec(call);
    return std::nullopt;
}

std::optional<int> Observer::inspectWrite(const seccomp_notif& call, const WriteCall& kind)
{
    const Caller caller{call};
    const Path first = caller.path(kind.folder, kind.path);
    const bool moves = kind.secondPath >= 0;
    const Path path =
        moves && !liesOnSystem(first) ? caller.path(kind.secondFolder, kind.secondPath) : first;
    if (liesOnSystem(path) && !wouldFailAnyway(kind, caller, path)) {
        report(Report::SystemWrite, dumpJson({{"verb", kind.verb},
                                              {"path", validUtf8(path.native())},
                                              {"process", caller.description()}}));
    }
    if (kind.number == SYS_mkdir || kind.number == SYS_mkdirat)
        return m_privateFolders.make(path, static_cast<mode_t>(caller.argument(kind.path + 1)));
    if (kind.number == SYS_rmdir
        || (kind.number == SYS_unlinkat && (caller.argument(2) & AT_REMOVEDIR) != 0))
        return m_privateFolders.remove(path);
    return moves ? m_privateFolders.move(first, path) : std::nullopt;
}

void Observer::inspectExec(const seccomp_notif& call)
{
    const Caller caller{call};
    const int first = call.data.nr == SYS_execveat ? 1 : 0;
    const Path program = caller.path(first - 1, first);
    // A search along PATH tries many names.
    if (!fs::is_regular_file(program) || access(program.c_str(), X_OK) < 0)
        return;
    m_privateFolders.refresh();
    std::vector<std::uint64_t> addresses(maxArguments + 1);
    caller.read(caller.argument(first + 1), addresses.data(),
                addresses.size() * sizeof addresses[0]);
    std::vector<std::string> arguments;
    std::size_t room = maxCommandBytes;
    while (room > 0 && arguments.size() < maxArguments && addresses[arguments.size()] != 0) {
        const std::string word = caller.text(addresses[arguments.size()]).substr(0, room);
        room -= word.size();
        arguments.push_back(validUtf8(word));
    }
    report(Report::Exec, dumpJson({{"pid", call.pid},
                                   {"path", validUtf8(program.native())},
                                   {"argv", arguments},
                                   {"truncated", room == 0 || addresses[arguments.size()] != 0}}));
}

void Observer::inspectConnect(const seccomp_notif& call)
{
    const Caller caller{call};
    sockaddr_in target{};
    caller.read(caller.argument(1), &target, sizeof target);
    if (target.sin_family != AF_INET || ntohl(target.sin_addr.s_addr) == INADDR_LOOPBACK)
        return;
    m_loop.post([this, target, process = caller.description()] {
        m_network.expect(ntohl(target.sin_addr.s_addr), ntohs(target.sin_port), process);
    });
}

bool Observer::liesOnSystem(const Path& path) const
{
    if (std::ranges::any_of(m_writableFolders,
                            [&](const Path& each) { return isWithin(path, each); }))
        return false;
    // Python tries to cache whatever it imports.
    if (std::find(path.begin(), path.end(), "__pycache__") != path.end())
        return false;
    struct statvfs filesystem{};
    const bool found = statvfs(path.c_str(), &filesystem) == 0
                       || statvfs(path.parent_path().c_str(), &filesystem) == 0;
    return found && (filesystem.f_flag & ST_RDONLY) != 0;
}

void Observer::report(Report kind, std::string details)
{
    // While the host takes no reports, the processes that cause them wait.
    m_congested.wait(true);
    m_loop.post([this, kind, details = std::move(details)] {
        m_reports.write(encodePacket(kind, details));
        if (m_reports.queued() > maxQueuedBytes)
            m_congested = true;
    });
}

} // namespace cordon::guest
