#include "engine/guest/FuseRelay.h"

#include "engine/base/Files.h"

#include <fcntl.h>
#include <linux/fuse.h>

#include <cstring>

namespace cordon::guest {

FuseRelay::FuseRelay(Loop& loop, Channel channel)
    : m_loop{loop}, m_device{openFile("/dev/fuse", O_RDWR)}, m_channel{std::move(channel)},
      m_buffer(maxFuseMessageBytes), m_notifier{loop, 1}
{
    m_channel.start({.onData = [this](std::string_view bytes) { receive(bytes); }});
}

void FuseRelay::start()
{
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
        m_channel.write({m_buffer.data(), static_cast<std::size_t>(count)});
    m_watch->whenReadable([this] { readRequests(); });
}

void FuseRelay::receive(std::string_view bytes)
{
    // A write fails when the request was interrupted or the entry is not cached. Neither matters.
    const auto toKernel = [device = m_device.get()](std::string_view message) {
        [[maybe_unused]] const ssize_t count = write(device, message.data(), message.size());
    };
    m_replies.feed(bytes);
    while (const auto message = m_replies.next()) {
        fuse_out_header header{};
        std::memcpy(&header, message->data(), std::min(sizeof header, message->size()));
        if (header.unique != 0)
            toKernel(*message);
        else
            m_notifier.run([toKernel, copy = std::string{*message}] { toKernel(copy); },
                           [](const Error*) {});
    }
}

} // namespace cordon::guest
