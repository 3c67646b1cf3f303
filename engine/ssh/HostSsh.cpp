#include "engine/ssh/HostSsh.h"

#include "engine/base/Paths.h"
#include "engine/base/Sockets.h"

#include <array>

namespace cordon {
namespace {

constexpr std::size_t maxErrorBytes = 8 << 10;

// Paths come through variables, which ssh and the shell expand once, whatever they hold.
constexpr std::array options{
    "BatchMode=yes",
    "ProxyUseFdpass=yes",
    "UserKnownHostsFile=${CORDON_KNOWN_HOSTS} ${CORDON_KNOWN_HOSTS}2",
    "StrictHostKeyChecking=yes",
    "UpdateHostKeys=no",
    "CheckHostIP=no",
    "PreferredAuthentications=publickey",
    "IdentityFile=none",
    "ForwardAgent=no",
    "ForwardX11=no",
    "ClearAllForwardings=yes",
    "RequestTTY=no",
    "EscapeChar=none",
    "ConnectTimeout=30",
    "ServerAliveInterval=30",
    "LogLevel=ERROR",
};

std::vector<std::string> argumentsFor(const GitRequest& request)
{
    std::vector<std::string> words{requireProgram("ssh", "openssh-client"), "-F", "/dev/null", "-o",
                                   "ProxyCommand=\"$CORDON_PROGRAM\" "
                                       + std::string{HostSsh::passSocketOption}};
    for (const char* option : options)
        words.insert(words.end(), {"-o", option});
    if (request.protocolTwo)
        words.insert(words.end(), {"-o", "SetEnv=GIT_PROTOCOL=version=2"});
    if (!request.user.empty())
        words.insert(words.end(), {"-l", request.user});
    words.insert(words.end(),
                 {"-p", std::to_string(request.endpoint.port), "--", request.endpoint.host,
                  request.service + " '" + request.path + '\''});
    return words;
}

std::vector<std::string> environmentFor(const SshSettings& settings)
{
    return {"SHELL=/bin/sh", "SSH_AUTH_SOCK=" + settings.agent.string(),
            "CORDON_KNOWN_HOSTS=" + (settings.home / ".ssh/known_hosts").string(),
            "CORDON_PROGRAM=" + siblingProgram("cordon-warden").string()};
}

} // namespace

HostSsh::HostSsh(Loop& loop, const SshSettings& settings, const GitRequest& request, Fd connection,
                 Fd service, Done done)
    : m_reaper{loop}, m_done{std::move(done)}
{
    auto [ours, theirs] = makeSocketPair();
    checked(sendWithFd(ours.get(), "!", connection), "hand ssh its connection");
    const auto keep = [this](std::string_view bytes) {
        m_errorText += bytes;
        m_errorText.erase(0, m_errorText.size() - std::min(m_errorText.size(), maxErrorBytes));
    };
    m_errors.emplace(loop, std::move(ours)).start({.onData = keep, .onEnd = [this] {
                                                       awaitExit();
                                                   }});
    m_process.emplace(
        Launch{.arguments = argumentsFor(request),
               .environment = environmentFor(settings),
               .descriptors = {{0, service.get()}, {1, service.get()}, {2, theirs.get()}},
               .folder = "/",
               .detached = true});
}

HostSsh::~HostSsh()
{
    if (m_process)
        m_process->kill();
}

void HostSsh::awaitExit()
{
    if (!m_process->endsWithin({})) {
        m_reaper.start(Duration{2}, [this] { awaitExit(); });
        return;
    }
    const int status = std::exchange(m_process, std::nullopt)->wait();
    std::exchange(m_done, {})(status, std::exchange(m_errorText, {}));
}

void HostSsh::passSocket()
{
    std::array<char, 1> byte{};
    std::deque<Fd> passengers;
    checked(receiveWithFd(STDERR_FILENO, byte, passengers), "take the connection");
    checked(sendWithFd(STDOUT_FILENO, "!", passengers.at(0)), "hand ssh its connection");
}

} // namespace cordon
