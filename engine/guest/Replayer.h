#pragma once

#include "engine/base/Fd.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace cordon::guest {

/// Fires this kernel's file watchers for the host's changes to one share. An invalidation raises
/// no event, so a thread acts each change out with real system calls, and the FUSE requests that
/// those cause are answered here: none that would change anything is passed on.
class Replayer {
public:
    /// Past this many waiting changes, watchers hear only that the share's top folder changed.
    static constexpr std::size_t maxWaiting = 16384;

    /// `root` is the top folder of the mounted share.
    explicit Replayer(Fd root);
    Replayer(const Replayer&) = delete;
    Replayer& operator=(const Replayer&) = delete;
    /// Does not wait for the thread, which may need an answer that no longer comes.
    ~Replayer();

    /// The body of a fuseChangeHint, once the invalidations before it are done. From any thread.
    void add(std::string_view hint);

    struct Diversion {
        bool forHost; ///< Otherwise it is the reply, for the kernel.
        std::string message;
    };
    /// Must see each of the kernel's requests. Empty for one that goes to the host as it is.
    [[nodiscard]] std::optional<Diversion> divert(std::string_view request);

private:
    class Actor;
    std::shared_ptr<Actor> m_actor;
};

} // namespace cordon::guest
