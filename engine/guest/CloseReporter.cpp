#include "engine/guest/CloseReporter.h"

#include <fcntl.h>
#include <sys/fanotify.h>

#include <array>

namespace cordon::guest {
namespace {

constexpr Duration gatheringTime{20};
constexpr std::size_t maxBatch = 1024;

std::uint64_t nodeOf(const Fd& file)
{
    // A FUSE file's handle is its node's upper half, its lower half, and a generation.
    struct {
        std::uint32_t bytes = sizeof words;
        int type = 0;
        std::array<std::uint32_t, 3> words{};
    } handle;
    int mount = 0;
    name_to_handle_at(file.get(), "", reinterpret_cast<file_handle*>(&handle), &mount,
                      AT_EMPTY_PATH);
    return std::uint64_t{handle.words[0]} << 32 | handle.words[1];
}

std::vector<std::uint64_t> takeClosed(const Fd& source)
{
    std::vector<fanotify_event_metadata> events(maxBatch);
    const ssize_t size = read(source.get(), events.data(), events.size() * sizeof events[0]);
    events.resize(static_cast<std::size_t>(std::max<ssize_t>(size, 0)) / sizeof events[0]);
    std::vector<std::uint64_t> nodes;
    nodes.reserve(events.size());
    for (const fanotify_event_metadata& event : events)
        nodes.push_back(nodeOf(Fd{event.fd}));
    return nodes;
}

} // namespace

CloseReporter::CloseReporter(Loop& loop, OnClosed onClosed)
    : m_loop{loop}, m_onClosed{std::move(onClosed)},
      m_events{fanotify_init(FAN_CLOEXEC | FAN_UNLIMITED_QUEUE, O_RDONLY | O_CLOEXEC)},
      m_gathering{loop}
{
}

void CloseReporter::start(Fd root)
{
    m_watch.emplace(m_loop, m_events.get());
    m_worker.emplace(m_loop, 1).run(
        [this, top = std::make_shared<Fd>(std::move(root))] {
            fanotify_mark(m_events.get(), FAN_MARK_ADD | FAN_MARK_FILESYSTEM, FAN_CLOSE_WRITE,
                          top->get(), ".");
        },
        [this](const Error*) { await(); });
}

void CloseReporter::stop(Callback then)
{
    m_stopped = true;
    if (m_worker)
        m_worker->run([] {}, [then = std::move(then)](const Error*) { then(); });
    else
        then();
}

void CloseReporter::await()
{
    m_watch->whenReadable([this] { m_gathering.start(gatheringTime, [this] { report(); }); });
}

void CloseReporter::report()
{
    if (m_stopped)
        return;
    const auto nodes = std::make_shared<std::vector<std::uint64_t>>();
    m_worker->run([this, nodes] { *nodes = takeClosed(m_events); },
                  [this, nodes](const Error*) {
                      m_onClosed(*nodes);
                      await();
                  });
}

} // namespace cordon::guest
