#pragma once

#include "engine/base/Process.h"
#include "engine/base/SshSettings.h"
#include "engine/io/Stream.h"
#include "engine/ssh/GitRequest.h"

namespace cordon {

/// The host's own ssh, running one git service over a connection that was already made. It reads
/// no configuration and no key file, and forwards nothing. Destroying this kills it.
class HostSsh {
public:
    /// `errors` is the end of what ssh and the server said. It may destroy this.
    using Done = std::function<void(int status, const std::string& errors)>;

    /// `service` becomes the service's input and output. Throws if ssh cannot be started.
    HostSsh(Loop& loop, const SshSettings& settings, const GitRequest& request, Fd connection,
            Fd service, Done done);
    HostSsh(const HostSsh&) = delete;
    HostSsh& operator=(const HostSsh&) = delete;
    ~HostSsh();

    /// The program that is run with this one argument must call passSocket().
    static constexpr std::string_view passSocketOption = "--pass-ssh-socket";
    /// As ssh's ProxyCommand. ssh closes every descriptor but the standard three, so the connection
    /// waits in its standard error, a socket from which ssh itself never reads.
    static void passSocket();

private:
    void awaitExit();

    std::optional<Process> m_process;
    std::optional<Stream> m_errors;
    std::string m_errorText;
    Timer m_reaper;
    Done m_done;
};

} // namespace cordon
