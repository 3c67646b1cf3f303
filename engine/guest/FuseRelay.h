#pragma once

#include "engine/guest/CloseReporter.h"
#include "engine/guest/Replayer.h"
#include "engine/wire/Mux.h"

#include <unordered_set>
#include <vector>

struct fuse_in_header;

namespace cordon::guest {

/// Carries one share's FUSE messages between this kernel and the host's file gate.
class FuseRelay {
public:
    FuseRelay(Loop& loop, Channel channel);

    /// For mountShare().
    [[nodiscard]] int device() const { return m_device.get(); }
    /// Once the share is mounted: before that, the device has nothing to wait on.
    void start(Fd root);
    /// For a share that the host serves no more: fails its open requests and all later ones. Until
    /// `then` runs, a worker may wait for one of them, and so would the destructor.
    void cut(Callback then);

private:
    void readRequests();
    void forward(std::string_view request);
    void toKernel(std::string_view message) const;
    [[nodiscard]] bool answerFromForesight(const fuse_in_header& request);
    void fail(std::uint64_t request) const;
    void notify(std::string_view message);
    void reply(std::string_view message);
    void receive(std::string_view bytes);
    void reportClosed(const std::vector<std::uint64_t>& nodes);

    Loop& m_loop;
    Fd m_device;
    std::optional<Watch> m_watch;
    Channel m_channel;
    MessageReader m_replies{maxFuseMessageBytes, MessageReader::Length::Inclusive};
    std::vector<char> m_buffer;
    std::optional<Replayer> m_replayer;
    /// The requests that the kernel waits to have answered.
    std::unordered_set<std::uint64_t> m_open;
    bool m_cut = false;
    /// The body of the last fuseForesight, while it holds.
    std::string m_foresight;
    /// An invalidation waits for locks that open requests hold, so it cannot share their thread.
    Worker m_notifier;
    /// Drops the pages that the next reply would otherwise let the kernel use.
    Worker m_pageDropper;
    bool m_replyWaits = false;
    CloseReporter m_closes;
    /// The share's top folder, until the host has answered INIT.
    Fd m_root;
};

} // namespace cordon::guest
