#pragma once

#include "engine/base/Files.h"
#include "engine/base/Time.h"

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cordon {

struct Launch {
    /// The first is looked up on PATH. No shell is involved.
    std::vector<std::string> arguments;
    /// "NAME=value" entries; without them, this process's own.
    std::optional<std::vector<std::string>> environment;
    /// The child's descriptor to ours. 0, 1 and 2 default to /dev/null; all others are closed.
    std::map<int, int> descriptors;
    Path folder;
    /// In a session of its own, so that no terminal signal reaches it.
    bool detached = false;
    /// Laid over its environment.
    std::map<std::string, std::string> variables;
    /// Killed if the calling thread dies, so that no builder outlives its lock.
    bool diesWithCaller = false;
};

/// Names one process even after its id is reused, so that it can be stored.
struct ProcessId {
    int pid = 0;
    std::uint64_t startTicks = 0;
    std::string boot;
};

/// A handle on a process. Dropping it leaves the process running.
class Process {
public:
    /// Throws if the program cannot be started.
    explicit Process(const Launch& launch);
    /// Throws if there is no such process.
    [[nodiscard]] static ProcessId identify(int pid);
    /// Empty if the process is gone.
    [[nodiscard]] static std::optional<Process> find(const ProcessId& id);

    [[nodiscard]] const ProcessId& id() const { return m_id; }
    void signal(int number) const;
    /// Whether it ended in time.
    [[nodiscard]] bool endsWithin(Duration timeout) const;
    /// Waits for the end. A child's status comes as a shell gives it; any other's is -1.
    int wait() const;
    /// Kills it and waits.
    void kill() const;

private:
    Process(ProcessId id, Fd handle) : m_id{std::move(id)}, m_handle{std::move(handle)} {}

    ProcessId m_id;
    Fd m_handle;
};

struct Finished {
    int status = 0;
    /// Standard output, and standard error unless the launch sends it elsewhere. The last 1 MiB.
    std::string output;
};

using LineHandler = std::function<void(const std::string&)>;

/// Runs a program to its end. `onLine` sees each line of output; if it throws, the program ends.
[[nodiscard]] Finished runProgram(Launch launch, const LineHandler& onLine = {});
/// The same, but a failure throws "cannot `action`" with the last lines of output.
std::string runChecked(const std::string& action, Launch launch, const LineHandler& onLine = {});

/// On PATH or in the sbin folders, which an ordinary user's PATH lacks.
[[nodiscard]] std::optional<Path> findProgram(const std::string& name);
/// Throws, naming the Debian package to install.
[[nodiscard]] std::string requireProgram(const std::string& name, const std::string& package);

/// The reading and the writing end.
[[nodiscard]] std::pair<Fd, Fd> makePipe();

/// Pointers for exec, valid as long as `strings` is unchanged.
[[nodiscard]] std::vector<char*> execVector(const std::vector<std::string>& strings);

} // namespace cordon
