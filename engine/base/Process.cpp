#include "engine/base/Process.h"

#include "engine/base/Error.h"
#include "engine/base/Paths.h"
#include "engine/base/Text.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

namespace cordon {
namespace {

constexpr std::size_t maxOutputBytes = 1 << 20;

Fd openHandle(int pid)
{
    return Fd{static_cast<int>(syscall(SYS_pidfd_open, pid, 0))};
}

class SpawnSettings {
public:
    explicit SpawnSettings(const Launch& launch)
    {
        posix_spawn_file_actions_init(&actions);
        posix_spawnattr_init(&attributes);
        placeDescriptors(launch.descriptors);
        if (!launch.folder.empty())
            posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());

        sigset_t signals;
        sigemptyset(&signals);
        posix_spawnattr_setsigmask(&attributes, &signals);
        sigfillset(&signals);
        posix_spawnattr_setsigdefault(&attributes, &signals);
        const int session = launch.detached ? POSIX_SPAWN_SETSID : 0;
        posix_spawnattr_setflags(&attributes, static_cast<short>(session | POSIX_SPAWN_SETSIGMASK
                                                                 | POSIX_SPAWN_SETSIGDEF));
    }
    SpawnSettings(const SpawnSettings&) = delete;
    SpawnSettings& operator=(const SpawnSettings&) = delete;
    ~SpawnSettings()
    {
        posix_spawnattr_destroy(&attributes);
        posix_spawn_file_actions_destroy(&actions);
    }

    posix_spawn_file_actions_t actions{};
    posix_spawnattr_t attributes{};

private:
    void placeDescriptors(const std::map<int, int>& wanted)
    {
        const int end = std::max(3, wanted.empty() ? 0 : wanted.rbegin()->first + 1);
        for (int target = 0; target < end; ++target) {
            const auto found = wanted.find(target);
            if (found == wanted.end()) {
                posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0);
                continue;
            }
            // Copied out of the way, so that placing one cannot overwrite the next.
            m_copies.emplace_back(fcntl(found->second, F_DUPFD_CLOEXEC, end));
            posix_spawn_file_actions_adddup2(&actions, m_copies.back().get(), target);
        }
        posix_spawn_file_actions_addclosefrom_np(&actions, end);
    }

    std::vector<Fd> m_copies;
};

std::vector<std::string> environmentFor(const Launch& launch)
{
    std::vector<std::string> entries = launch.environment.value_or(std::vector<std::string>{});
    for (char** entry = environ; !launch.environment && *entry != nullptr; ++entry)
        entries.emplace_back(*entry);
    for (const auto& [name, value] : launch.variables) {
        const std::string start = name + '=';
        std::erase_if(entries,
                      [&start](const std::string& each) { return each.starts_with(start); });
        entries.push_back(start + value);
    }
    return entries;
}

std::string collectOutput(const Fd& pipe, const LineHandler& onLine)
{
    std::string output;
    std::string line;
    std::array<char, 4096> buffer{};
    ssize_t count = 0;
    while ((count = TEMP_FAILURE_RETRY(read(pipe.get(), buffer.data(), buffer.size()))) > 0) {
        const std::string_view chunk{buffer.data(), static_cast<std::size_t>(count)};
        output += chunk;
        if (output.size() > 2 * maxOutputBytes)
            output.erase(0, output.size() - maxOutputBytes);
        for (const char letter : onLine ? chunk : std::string_view{}) {
            if (letter == '\n')
                onLine(std::exchange(line, {}));
            else if (line.size() < maxOutputBytes)
                line += letter;
        }
    }
    return output;
}

} // namespace

Process::Process(const Launch& launch)
{
    const SpawnSettings settings{launch};
    std::vector<std::string> words = launch.arguments;
    if (launch.diesWithCaller)
        words.insert(words.begin(), {requireProgram("setpriv", "util-linux"), "--pdeathsig=KILL"});
    const std::vector<std::string> environment = environmentFor(launch);
    int pid = 0;
    const std::string action = "start " + launch.arguments.at(0);
    errno = posix_spawnp(&pid, words[0].c_str(), &settings.actions, &settings.attributes,
                         execVector(words).data(), execVector(environment).data());
    if (errno != 0)
        throwSystemError(action);
    m_handle = openHandle(pid);
    checked(m_handle.get(), action);
    m_id = identify(pid);
}

ProcessId Process::identify(int pid)
{
    const std::string status = readFile("/proc/" + std::to_string(pid) + "/stat");
    constexpr std::size_t startTimeField = 19; // Counted from after the name.
    const auto fields = split(status.substr(status.rfind(')') + 1), ' ');
    return {pid, std::stoull(fields.at(startTimeField)),
            trimmed(readFile("/proc/sys/kernel/random/boot_id"))};
}

std::optional<Process> Process::find(const ProcessId& id)
{
    Fd handle = openHandle(id.pid);
    if (!handle)
        return std::nullopt;
    try {
        const ProcessId present = identify(id.pid);
        if (present.startTicks != id.startTicks || present.boot != id.boot)
            return std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
    return Process{id, std::move(handle)};
}

void Process::signal(int number) const
{
    syscall(SYS_pidfd_send_signal, m_handle.get(), number, nullptr, 0);
}

bool Process::endsWithin(Duration timeout) const
{
    pollfd ended{m_handle.get(), POLLIN, 0};
    return TEMP_FAILURE_RETRY(poll(&ended, 1, static_cast<int>(timeout.count()))) > 0;
}

int Process::wait() const
{
    siginfo_t end{};
    if (!endsWithin(Duration{-1})
        || waitid(P_PIDFD, static_cast<id_t>(m_handle.get()), &end, WEXITED) < 0)
        return -1;
    return end.si_code == CLD_EXITED ? end.si_status : 128 + end.si_status;
}

void Process::kill() const
{
    signal(SIGKILL);
    wait();
}

Finished runProgram(Launch launch, const LineHandler& onLine)
{
    auto [reading, writing] = makePipe();
    launch.descriptors.try_emplace(STDOUT_FILENO, writing.get());
    launch.descriptors.try_emplace(STDERR_FILENO, writing.get());
    const Process process{launch};
    writing = {};
    try {
        std::string output = collectOutput(reading, onLine);
        return {process.wait(), std::move(output)};
    } catch (...) {
        reading = {};
        process.signal(SIGTERM);
        process.wait();
        throw;
    }
}

std::string runChecked(const std::string& action, Launch launch, const LineHandler& onLine)
{
    const std::string program = Path{launch.arguments.at(0)}.filename();
    Finished finished = runProgram(std::move(launch), onLine);
    if (finished.status == 0)
        return std::move(finished.output);
    std::string message = "cannot " + action + ": " + program + " ended with status "
                          + std::to_string(finished.status);
    const auto lines = split(finished.output, '\n');
    for (std::size_t at = lines.size() - std::min<std::size_t>(lines.size(), 8); at < lines.size();)
        message += "\n  " + printable(lines[at++]);
    throw Error{ErrorCode::System, message};
}

std::optional<Path> findProgram(const std::string& name)
{
    for (const Path folder : split(environmentValue("PATH") + ":/usr/bin:/usr/sbin:/sbin", ':')) {
        if (folder.is_absolute() && access((folder / name).c_str(), X_OK) == 0)
            return folder / name;
    }
    return std::nullopt;
}

std::string requireProgram(const std::string& name, const std::string& package)
{
    if (const auto program = findProgram(name))
        return *program;
    throw Error{ErrorCode::Unavailable, name + " is missing; install the package " + package};
}

std::pair<Fd, Fd> makePipe()
{
    std::array<int, 2> ends{};
    checked(pipe2(ends.data(), O_CLOEXEC), "create a pipe");
    return {Fd{ends[0]}, Fd{ends[1]}};
}

std::vector<char*> execVector(const std::vector<std::string>& strings)
{
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (const std::string& string : strings)
        pointers.push_back(const_cast<char*>(string.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

} // namespace cordon
