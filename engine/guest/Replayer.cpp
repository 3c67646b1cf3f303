#include "engine/guest/Replayer.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/Files.h"
#include "engine/wire/Protocol.h"

#include <fcntl.h>
#include <linux/fuse.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>

#include <array>
#include <condition_variable>
#include <cstring>
#include <future>
#include <thread>
#include <unordered_map>
#include <vector>

namespace cordon::guest {
namespace {

/// The host counts its nodes and handles up from 1, and ignores being told to forget these.
constexpr std::uint64_t firstPhantomNode = std::uint64_t{1} << 63;
constexpr std::uint64_t phantomHandle = ~std::uint64_t{0};
/// Lets a file that is written without pause cost a few replays a second.
constexpr std::chrono::milliseconds pauseBetweenBatches{25};
constexpr int maxAttempts = 8;

enum class Kind : std::uint8_t { Changed = 1, Created, Deleted };

struct Change {
    Kind kind = Kind::Changed;
    bool isFolder = true;
    bool movedHere = false;
    std::string path;
    /// The node that lost this name, whose own watchers must hear of it; or 0.
    std::uint64_t formerNode = 0;
    /// With any other size, the kernel would drop the pages that its readers still need.
    std::uint64_t formerSize = 0;
};

Change parseHint(std::string_view hint)
{
    const auto first = peek<std::uint8_t>(hint);
    const std::size_t end = std::min(hint.find('\0', 1), hint.size());
    return {static_cast<Kind>(first & 0x3f),
            (first & 0x80) != 0,
            (first & 0x40) != 0,
            std::string{hint.substr(1, end - 1)},
            peek<std::uint64_t>(hint, end + 1),
            peek<std::uint64_t>(hint, end + 1 + sizeof(std::uint64_t))};
}

Replayer::Diversion reply(const fuse_in_header& request, int error, std::string_view body = {})
{
    const auto size = static_cast<std::uint32_t>(sizeof(fuse_out_header) + body.size());
    return {false,
            std::string{bytesOf(fuse_out_header{size, -error, request.unique})}.append(body)};
}

/// The kernel believes the attributes in the answer to a SETATTR, so they must be the true ones.
Replayer::Diversion askForAttributes(fuse_in_header request)
{
    request.opcode = FUSE_GETATTR;
    request.len = sizeof request + sizeof(fuse_getattr_in);
    return {true, std::string{bytesOf(request)}.append(bytesOf(fuse_getattr_in{}))};
}

/// A thread that shared /dev/fuse would, once the agent is killed, wait for ever for an answer
/// while itself keeping the connection open.
bool keepOnlyDescriptor(int kept)
{
    const auto number = static_cast<unsigned>(kept);
    return close_range(number + 1, ~0U, CLOSE_RANGE_UNSHARE) == 0
           && (number == 0 || close_range(0, number - 1, 0) == 0);
}

} // namespace

class Replayer::Actor {
public:
    /// The thread's whole life. It has its own copy of `root` once `started` is set.
    void run(int root, std::promise<bool> started)
    {
        const bool alone = keepOnlyDescriptor(root);
        m_thread = static_cast<std::uint32_t>(gettid());
        m_root = root;
        started.set_value(alone);
        while (alone && awaitChanges()) {
            const std::vector<Change> batch = takeChanges();
            if (!isRecognised())
                continue;
            for (const Change& change : batch)
                replay(change);
            std::this_thread::sleep_for(pauseBetweenBatches);
        }
    }

    void add(Change change)
    {
        const std::scoped_lock lock{m_mutex};
        if (m_waiting.size() >= maxWaiting)
            change = {};
        const auto [last, isFirst] = m_lastKinds.try_emplace(change.path, change.kind);
        const bool covered = last->second == change.kind
                             || (last->second == Kind::Created && change.kind == Kind::Changed);
        if (!isFirst && covered && change.formerNode == 0)
            return;
        last->second = change.kind;
        m_waiting.push_back(std::move(change));
        m_wake.notify_one();
    }

    void stop()
    {
        const std::scoped_lock lock{m_mutex};
        m_stopped = true;
        m_wake.notify_one();
    }

    std::optional<Diversion> divert(std::string_view request)
    {
        const auto header = peek<fuse_in_header>(request);
        // A release comes from no process.
        if (header.opcode == FUSE_RELEASE
            && peek<fuse_release_in>(request, sizeof header).fh == phantomHandle)
            return reply(header, 0);
        if (header.pid != m_thread)
            return std::nullopt;
        const std::scoped_lock lock{m_mutex};
        m_scene.recognised = true;
        return answer(header);
    }

private:
    /// What the kernel is told during one system call, and what it has asked.
    struct Scene {
        enum class Name : std::uint8_t { AsOnHost, Absent, Present } name = Name::AsOnHost;
        std::uint64_t node = 0;
        bool isFolder = false;
        std::uint64_t size = 0;
        int lookups = 0;
        bool recognised = false;
    };

    std::optional<Diversion> answer(const fuse_in_header& request)
    {
        switch (request.opcode) {
        case FUSE_GETATTR:
        case FUSE_GETXATTR:
        case FUSE_STATFS:
        case FUSE_FORGET:
        case FUSE_BATCH_FORGET:
        case FUSE_INTERRUPT:
            return std::nullopt;
        case FUSE_LOOKUP:
            if (m_scene.name == Scene::Name::AsOnHost)
                return std::nullopt;
            ++m_scene.lookups;
            return m_scene.name == Scene::Name::Absent ? reply(request, ENOENT) : entry(request);
        case FUSE_MKNOD:
        case FUSE_MKDIR:
            return entry(request);
        case FUSE_UNLINK:
        case FUSE_RMDIR:
            // Without a lookup, the kernel is about to mark a living file of its cache as dead.
            return reply(request, m_scene.lookups > 0 ? 0 : EAGAIN);
        case FUSE_SETATTR:
            return askForAttributes(request);
        case FUSE_OPEN:
            return reply(request, 0, bytesOf(fuse_open_out{phantomHandle, FOPEN_KEEP_CACHE}));
        case FUSE_FLUSH:
            return reply(request, 0);
        default:
            return reply(request, EPERM);
        }
    }

    /// Valid for no time, so whoever uses the name next asks the host.
    [[nodiscard]] Diversion entry(const fuse_in_header& request) const
    {
        const fuse_attr attributes{.ino = m_scene.node,
                                   .size = m_scene.size,
                                   .mode = (m_scene.isFolder ? S_IFDIR : S_IFREG) | 0700U,
                                   .nlink = 1,
                                   .uid = guestUserId,
                                   .gid = guestUserId};
        return reply(request, 0,
                     bytesOf(fuse_entry_out{.nodeid = m_scene.node, .attr = attributes}));
    }

    bool awaitChanges()
    {
        std::unique_lock lock{m_mutex};
        m_wake.wait(lock, [this] { return m_stopped || !m_waiting.empty(); });
        return !m_stopped;
    }

    std::vector<Change> takeChanges()
    {
        const std::scoped_lock lock{m_mutex};
        m_lastKinds.clear();
        return std::exchange(m_waiting, {});
    }

    /// Returns the one that ends.
    Scene setScene(Scene next)
    {
        const std::scoped_lock lock{m_mutex};
        return std::exchange(m_scene, next);
    }

    /// A harmless call proves that this thread's requests are told from the others.
    bool isRecognised()
    {
        setScene({});
        struct statfs ignored{};
        fstatfs(m_root, &ignored);
        return setScene({}).recognised;
    }

    /// Never leaves the share: the relay of another would take the calls for real ones.
    [[nodiscard]] Fd open(const std::string& path, std::uint64_t flags) const
    {
        const open_how how{.flags = flags | O_NOFOLLOW,
                           .resolve = RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS | RESOLVE_NO_XDEV};
        const char* name = path.empty() ? "." : path.c_str();
        return Fd{static_cast<int>(syscall(SYS_openat2, m_root, name, &how, sizeof how))};
    }

    void replay(const Change& change)
    {
        if (change.kind != Kind::Changed)
            replayName(change);
        // A file that is renamed into place has new content, too.
        if (change.kind == Kind::Changed || (change.kind == Kind::Created && !change.isFolder))
            replayWrite(change.path);
    }

    void replayName(const Change& change)
    {
        const Path path{change.path};
        const Fd folder = open(path.parent_path(), O_PATH | O_DIRECTORY);
        if (!folder)
            return;
        const std::string name = path.filename();
        bool displaced = false;
        if (change.kind == Kind::Deleted || change.formerNode != 0)
            displaced = remove(folder, name, change);
        if (change.kind == Kind::Created) {
            setScene({Scene::Name::Absent, m_nextPhantom++, change.isFolder});
            if (change.isFolder)
                mkdirat(folder.get(), name.c_str(), 0700);
            else
                mknodat(folder.get(), name.c_str(), S_IFREG, 0);
            displaced = setScene({}).lookups > 1 || displaced;
        }
        // A process may stand in the real folder, and has no path until that is looked up again.
        if (displaced || change.movedHere)
            std::ignore = open(change.path, O_PATH);
    }

    /// Whether a cached entry had to make way, which takes a second lookup.
    bool remove(const Fd& folder, const std::string& name, const Change& change)
    {
        const Scene present{Scene::Name::Present,
                            change.formerNode != 0 ? change.formerNode : m_nextPhantom++,
                            change.isFolder, change.formerSize};
        bool displaced = false;
        for (int attempt = 0; attempt < maxAttempts; ++attempt) {
            // Unlike unlink, this asks even about a cached name. It then fails, as the name exists.
            setScene(present);
            mknodat(folder.get(), name.c_str(), S_IFREG, 0);
            displaced = setScene(present).lookups > 1 || displaced;
            if (unlinkat(folder.get(), name.c_str(), change.isFolder ? AT_REMOVEDIR : 0) == 0)
                break;
        }
        setScene({});
        return displaced;
    }

    void replayWrite(const std::string& path) const
    {
        const Fd file = open(path, O_PATH);
        struct stat status{};
        if (!file || fstat(file.get(), &status) != 0)
            return;
        // Setting the modification time alone raises IN_MODIFY, and setting both IN_ATTRIB.
        const bool isRegular = S_ISREG(status.st_mode);
        const std::array<timespec, 2> times{
            {{0, isRegular ? UTIME_OMIT : UTIME_NOW}, {0, UTIME_NOW}}};
        utimensat(file.get(), "", times.data(), AT_EMPTY_PATH);
        // For IN_CLOSE_WRITE. A program is left out: it could not be started meanwhile.
        if (isRegular && (status.st_mode & 0111) == 0)
            std::ignore = open(path, O_WRONLY | O_NONBLOCK);
    }

    // Set before the constructor of Replayer returns.
    std::uint32_t m_thread = 0;
    int m_root = -1; ///< In the thread's own table of descriptors, which ends with it.

    std::uint64_t m_nextPhantom = firstPhantomNode;

    std::mutex m_mutex; ///< For all that follows.
    std::condition_variable m_wake;
    std::vector<Change> m_waiting;
    std::unordered_map<std::string, Kind> m_lastKinds;
    Scene m_scene;
    bool m_stopped = false;
};

Replayer::Replayer(Fd root) : m_actor{std::make_shared<Actor>()}
{
    std::promise<bool> started;
    std::future<bool> outcome = started.get_future();
    std::thread{&Actor::run, m_actor, root.get(), std::move(started)}.detach();
    if (!outcome.get())
        throw Error{ErrorCode::System, "cannot start the thread that fires file watchers"};
}

Replayer::~Replayer()
{
    m_actor->stop();
}

void Replayer::add(std::string_view hint)
{
    if (!hint.empty())
        m_actor->add(parseHint(hint));
}

std::optional<Replayer::Diversion> Replayer::divert(std::string_view request)
{
    return m_actor->divert(request);
}

} // namespace cordon::guest
