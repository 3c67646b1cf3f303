#pragma once

#include "engine/guest/Replayer.h"
#include "engine/wire/Mux.h"

#include <vector>

namespace cordon::guest {

/// Carries one share's FUSE messages between this kernel and the host's file gate.
class FuseRelay {
public:
    FuseRelay(Loop& loop, Channel channel);

    /// For mountShare().
    [[nodiscard]] int device() const { return m_device.get(); }
    /// Once the share is mounted: before that, the device has nothing to wait on.
    void start(Fd root);

private:
    void readRequests();
    void forward(std::string_view request);
    void toKernel(std::string_view message) const;
    void notify(std::string_view message);
    void receive(std::string_view bytes);

    Loop& m_loop;
    Fd m_device;
    std::optional<Watch> m_watch;
    Channel m_channel;
    MessageReader m_replies{maxFuseMessageBytes, MessageReader::Length::Inclusive};
    std::vector<char> m_buffer;
    std::optional<Replayer> m_replayer;
    /// An invalidation waits for locks that open requests hold, so it cannot share their thread.
    Worker m_notifier;
};

} // namespace cordon::guest
