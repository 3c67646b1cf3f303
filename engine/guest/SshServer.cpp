#include "engine/guest/SshServer.h"

#include "engine/base/Error.h"
#include "engine/base/Process.h"
#include "engine/base/Quoting.h"

#include <sys/stat.h>

namespace cordon::guest {
namespace {

const char* const serverProgram = "/usr/sbin/sshd";

/// The same for the sandbox's whole life.
std::string hostKey()
{
    const Path folder = makePrivateFolder("/var/tmp/cordon-sshd");
    const Fd lock = lockFile(folder / "lock");
    const Path key = folder / "key";
    if (!exists(key))
        runChecked("make a host key", {{"ssh-keygen", "-qt", "ed25519", "-N", "", "-f", key}});
    return key;
}

/// The server would give its sessions none of them.
std::string sandboxVariables()
{
    std::string setting = "SetEnv";
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view variable{*entry};
        if (variable.starts_with("PWD=") || variable.find_first_of("\r\n") != std::string::npos)
            continue;
        setting += ' ' + doubleQuoted(variable);
    }
    return setting;
}

} // namespace

void runSshServer()
{
    if (access(serverProgram, X_OK) != 0) {
        throw Error{ErrorCode::Unavailable,
                    "this sandbox's image has no openssh-server; run `cordon image build`, or add "
                    "that package to your own image"};
    }
    std::vector<std::string> command{serverProgram, "-i", "-e", "-f", "/dev/null", "-h", hostKey()};
    for (const std::string& setting : std::vector<std::string>{
             "LogLevel QUIET", "PermitEmptyPasswords yes", "AuthorizedKeysFile none",
             "AllowAgentForwarding no", "AllowTcpForwarding local", "PrintMotd no",
             "AllowStreamLocalForwarding local", "PrintLastLog no", "MaxSessions 64",
             "Subsystem sftp internal-sftp", sandboxVariables()})
        command.insert(command.end(), {"-o", setting});
    execv(serverProgram, execVector(command).data());
    throwSystemError("run sshd");
}

} // namespace cordon::guest
