#include "engine/guest/FuseRelay.h"

#include "engine/base/Bytes.h"
#include "engine/base/Files.h"

#include <fcntl.h>
#include <linux/fuse.h>

#include <cstring>

namespace cordon::guest {
namespace {

/// Takes back the offer in an INIT request to do without them.
void insistOnOpens(std::vector<char>& request)
{
    auto* header = reinterpret_cast<fuse_in_header*>(request.data());
    if (header->opcode == FUSE_INIT)
        reinterpret_cast<fuse_init_in*>(header + 1)->flags &= ~std::uint32_t{FUSE_NO_OPEN_SUPPORT};
}

} // namespace

FuseRelay::FuseRelay(Loop& loop, Channel channel)
    : m_loop{loop}, m_device{openFile("/dev/fuse", O_RDWR)}, m_channel{std::move(channel)},
      m_buffer(maxFuseMessageBytes), m_notifier{loop, 1}, m_pageDropper{loop, 1},
      m_closes{loop, [this](const auto& nodes) { reportClosed(nodes); }}
{
    m_channel.start({.onData = [this](std::string_view bytes) { receive(bytes); }});
}

void FuseRelay::start(Fd root)
{
    m_root = Fd{dup(root.get())};
    m_replayer.emplace(std::move(root));
    m_watch.emplace(m_loop, m_device.get());
    readRequests();
}

void FuseRelay::cut(Callback then)
{
    m_cut = true;
    for (const std::uint64_t request : std::exchange(m_open, {}))
        fail(request);
    m_notifier.run([] {},
                   [this, then = std::move(then)](const Error*) {
                       m_pageDropper.run([] {},
                                         [this, then](const Error*) { m_closes.stop(then); });
                   });
}

void FuseRelay::fail(std::uint64_t request) const
{
    toKernel(bytesOf(fuse_out_header{sizeof(fuse_out_header), -ENOTCONN, request}));
}

void FuseRelay::readRequests()
{
    // The kernel has a bounded number of requests open, which bounds the channel's queue.
    const ssize_t count = read(m_device.get(), m_buffer.data(), m_buffer.size());
    if (count < 0 && errno == ENODEV)
        return;
    if (count > 0 && m_root && !m_closes.isPossible())
        insistOnOpens(m_buffer);
    if (count > 0)
        forward({m_buffer.data(), static_cast<std::size_t>(count)});
    m_watch->whenReadable([this] { readRequests(); });
}

void FuseRelay::forward(std::string_view request)
{
    fuse_in_header header{};
    request.copy(reinterpret_cast<char*>(&header), sizeof header);
    if (m_cut) {
        fail(header.unique);
        return;
    }
    if (answerFromForesight(header))
        return;
    const auto diversion = m_replayer->divert(request);
    const bool getsNoAnswer = header.opcode == FUSE_FORGET || header.opcode == FUSE_BATCH_FORGET
                              || header.opcode == FUSE_INTERRUPT;
    if (!getsNoAnswer && (!diversion || diversion->forHost))
        m_open.insert(header.unique);
    if (!diversion)
        m_channel.write(request);
    else if (diversion->forHost)
        m_channel.write(diversion->message);
    else
        toKernel(diversion->message);
}

bool FuseRelay::answerFromForesight(const fuse_in_header& request)
{
    const bool sameNode = m_foresight.starts_with(bytesOf(request.nodeid));
    if (sameNode && request.opcode == FUSE_GETATTR) {
        const fuse_out_header header{sizeof header + sizeof(fuse_attr_out), 0, request.unique};
        toKernel(std::string{bytesOf(header)} + m_foresight.substr(sizeof request.nodeid));
        m_foresight.clear();
        return true;
    }
    const bool touchesOneFile = request.opcode == FUSE_WRITE || request.opcode == FUSE_SETATTR;
    if (request.opcode != FUSE_LOOKUP && (sameNode || !touchesOneFile))
        m_foresight.clear();
    return false;
}

void FuseRelay::toKernel(std::string_view message) const
{
    // A write fails when the request was interrupted or the entry is not cached. Neither matters.
    [[maybe_unused]] const ssize_t count = write(m_device.get(), message.data(), message.size());
}

void FuseRelay::notify(std::string_view message)
{
    m_foresight.clear();
    if (peek<fuse_out_header>(message).error == fuseForesight) {
        // Another request that is under way might make it untrue.
        if (m_open.size() == 1)
            m_foresight = message.substr(sizeof(fuse_out_header));
        return;
    }
    if (fuse_out_header header = peek<fuse_out_header>(message); header.error == fuseStalePages) {
        header.error = FUSE_NOTIFY_INVAL_INODE;
        m_replyWaits = true;
        m_pageDropper.run(
            [this, copy = std::string{bytesOf(header)}
                          + std::string{message.substr(sizeof header)}] { toKernel(copy); },
            [](const Error*) {});
        return;
    }
    // A hint takes its turn too, so that a watcher who hears of a change also sees it.
    Callback deliver = [this, copy = std::string{message}] { toKernel(copy); };
    if (peek<fuse_out_header>(message).error == fuseChangeHint) {
        if (!m_replayer)
            return;
        deliver = [this, hint = std::string{message.substr(sizeof(fuse_out_header))}] {
            m_replayer->add(hint);
        };
    }
    m_notifier.run(std::move(deliver), [](const Error*) {});
}

void FuseRelay::reply(std::string_view message)
{
    m_open.erase(peek<fuse_out_header>(message).unique);
    if (std::exchange(m_replyWaits, false))
        m_pageDropper.run([] {},
                          [this, copy = std::string{message}](const Error*) { toKernel(copy); });
    else
        toKernel(message);
    if (!m_root)
        return;
    fuse_init_out agreed{};
    message.copy(reinterpret_cast<char*>(&agreed), sizeof agreed, sizeof(fuse_out_header));
    Fd root = std::move(m_root);
    if ((agreed.flags & FUSE_NO_OPEN_SUPPORT) != 0)
        m_closes.start(std::move(root));
}

void FuseRelay::reportClosed(const std::vector<std::uint64_t>& nodes)
{
    const std::uint64_t count = nodes.size();
    const std::string_view list{reinterpret_cast<const char*>(nodes.data()), count * sizeof count};
    const fuse_in_header header{
        .len = static_cast<std::uint32_t>(sizeof header + sizeof count + list.size()),
        .opcode = fuseClosedFiles};
    m_channel.write(std::string{bytesOf(header)} + std::string{bytesOf(count)} + std::string{list});
}

void FuseRelay::receive(std::string_view bytes)
{
    m_replies.feed(bytes);
    while (const auto message = m_replies.next()) {
        if (peek<fuse_out_header>(*message).unique != 0)
            reply(*message);
        else
            notify(*message);
    }
}

} // namespace cordon::guest
