#pragma once

#include <array>
#include <sys/inotify.h>
#include <unistd.h>

namespace cordon {

/// Visits the events that wait. False if the kernel dropped some.
template <typename Visit>
bool drainInotify(int descriptor, const Visit& visit)
{
    bool complete = true;
    alignas(inotify_event) std::array<char, 16384> buffer; // Not cleared: read at each change.
    for (ssize_t size = 0; (size = read(descriptor, buffer.data(), buffer.size())) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const auto* event = reinterpret_cast<const inotify_event*>(buffer.data() + at);
            at += static_cast<ssize_t>(sizeof *event + event->len);
            complete = complete && (event->mask & IN_Q_OVERFLOW) == 0;
            visit(*event);
        }
    }
    return complete;
}

} // namespace cordon
