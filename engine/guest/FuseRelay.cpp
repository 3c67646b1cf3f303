#include "engine/guest/FuseRelay.h"

#include "engine/base/Files.h"

#include <fcntl.h>
#include <linux/fuse.h>

#include <cstring>

namespace cordon::guest {
namespace {

fuse_out_header headerOf(std::string_view message)
{
    fuse_out_header header{};
    std::memcpy(&header, message.data(), std::min(sizeof header, message.size()));
    return header;
}

} // namespace

FuseRelay::FuseRelay(Loop& loop, Channel channel)
    : m_loop{loop}, m_device{openFile("/dev/fuse", O_RDWR)}, m_channel{std::move(channel)},
      m_buffer(maxFuseMessageBytes), m_notifier{loop, 1}
{
    m_channel.start({.onData = [this](std::string_view bytes) { receive(bytes); }});
}

void FuseRelay::start(Fd root)
{
    m_replayer.emplace(std::move(root));
    m_watch.emplace(m_loop, m_device.get());
    readRequests();
}

void FuseRelay::readRequests()
{
    // The kernel has a bounded number of requests open, which bounds the channel's queue.
    const ssize_t count = read(m_device.get(), m_buffer.data(), m_buffer.size());
    if (count < 0 && errno == ENODEV)
        return;
    if (count > 0)
        forward({m_buffer.data(), static_cast<std::size_t>(count)});
    m_watch->whenReadable([this] { readRequests(); });
}

void FuseRelay::forward(std::string_view request)
{
    const auto diversion = m_replayer->divert(request);
    if (!diversion)
        m_channel.write(request);
    else if (diversion->forHost)
        m_channel.write(diversion->message);
    else
        toKernel(diversion->message);
}

void FuseRelay::toKernel(std::string_view message) const
{
    // A write fails when the request was interrupted or the entry is not cached. Neither matters.
    [[maybe_unused]] const ssize_t count = write(m_device.get(), message.data(), message.size());
}

void FuseRelay::notify(std::string_view message)
{
    // A hint takes its turn too, so that a watcher who hears of a change also sees it.
    Callback deliver = [this, copy = std::string{message}] { toKernel(copy); };
    if (headerOf(message).error == fuseChangeHint) {
        if (!m_replayer)
            return;
        deliver = [this, hint = std::string{message.substr(sizeof(fuse_out_header))}] {
            m_replayer->add(hint);
        };
    }
    m_notifier.run(std::move(deliver), [](const Error*) {});
}

void FuseRelay::receive(std::string_view bytes)
{
    m_replies.feed(bytes);
    while (const auto message = m_replies.next()) {
        if (headerOf(*message).unique != 0)
            toKernel(*message);
        else
            notify(*message);
    }
}

} // namespace cordon::guest
