#include "engine/sandbox/GitSigner.h"

#include "engine/base/Error.h"
#include "engine/base/Process.h"
#include "engine/base/Text.h"

#include <fcntl.h>

namespace cordon {

GitSigner::GitSigner(const Spec& spec) : m_user{spec.ssh}
{
    const GitSettings git = spec.git.value_or(GitSettings{});
    const auto expanded = [this](const std::string& path) {
        return path.starts_with("~/") ? (m_user.home / path.substr(2)).native() : path;
    };
    m_format = git.value("gpg.format", "openpgp");
    const std::string usual = m_format == "ssh"    ? "ssh-keygen"
                              : m_format == "x509" ? "gpgsm"
                                                   : git.value("gpg.program", "gpg");
    const Path named = expanded(git.value("gpg." + m_format + ".program", usual));
    m_program = named.is_absolute() ? named : findProgram(named).value_or("");
    m_key = expanded(git.value("user.signingkey"));
    if (m_key.empty() && m_format != "ssh")
        m_key = git.name + " <" + git.email + '>';

    const auto isGuests = [&spec](const Path& file) {
        const auto holds = [&file](const Mount& mount) {
            return mount.writable && isWithin(file, mount.host);
        };
        return isWithin(file, spec.workspace) || std::ranges::any_of(spec.mounts, holds);
    };
    if (spec.denyOnAsk)
        m_obstacle = "each signature needs an approval, and --on-ask deny is set";
    else if (!Path{m_program}.is_absolute() || access(m_program.c_str(), X_OK) != 0)
        m_obstacle = "the engine cannot run " + printable(named.native());
    else if (isGuests(m_program))
        m_obstacle = "the sandbox could change " + printable(m_program);
    else if (m_key.empty())
        m_obstacle = "git's user.signingKey is not set";
    else if (m_key.starts_with('/') && access(m_key.c_str(), F_OK) != 0)
        m_obstacle = "there is no key " + printable(m_key);
}

std::string GitSigner::sign(const std::string& object, const Path& folder) const
{
    const Path scratch = makePrivateFolder(folder / ("sign-" + randomHex(6)));
    const std::shared_ptr<void> tidy{nullptr, [scratch](void*) { removeTree(scratch); }};
    const Path file = scratch / "object";
    const Path signature = scratch / "object.sig";
    writeFile(file, object);
    std::vector<std::string> command{m_program};
    if (m_format != "ssh") {
        command.insert(command.end(), {"--status-fd=2", "-bsau", m_key});
    } else if (m_key.starts_with("key::") || m_key.starts_with("ssh-")) {
        writeFile(scratch / "key", m_key.substr(m_key.starts_with("key::") ? 5 : 0));
        command.insert(command.end(),
                       {"-Y", "sign", "-n", "git", "-f", scratch / "key", "-U", file});
    } else {
        command.insert(command.end(), {"-Y", "sign", "-n", "git", "-f", m_key, file});
    }
    const Fd input = openFile(file, O_RDONLY);
    const Fd errors = openFile(scratch / "errors", O_WRONLY | O_CREAT);
    const Fd output = openFile(m_format == "ssh" ? "/dev/null" : signature, O_WRONLY | O_CREAT);
    const Process signer{{.arguments = command,
                          .descriptors = {{0, input.get()}, {1, output.get()}, {2, errors.get()}},
                          .folder = "/",
                          .detached = true,
                          .variables = {{"HOME", m_user.home}, {"SSH_AUTH_SOCK", m_user.agent}}}};
    if (!signer.endsWithin(std::chrono::minutes{2})) {
        signer.kill();
        throw Error{ErrorCode::Timeout, m_program + " did not answer in two minutes"};
    }
    if (signer.wait() != 0) {
        const auto lines = split(readFile(scratch / "errors"), '\n');
        throw Error{ErrorCode::Unavailable,
                    m_program
                        + " failed: " + (lines.empty() ? "" : printable(trimmed(lines.back())))};
    }
    return readFile(signature);
}

} // namespace cordon
