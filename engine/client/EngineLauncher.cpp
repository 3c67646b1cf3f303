#include "engine/client/EngineLauncher.h"

#include "engine/base/Error.h"
#include "engine/base/Process.h"
#include "engine/base/Sockets.h"
#include "engine/base/Text.h"

#include <fcntl.h>

namespace cordon {
namespace {

constexpr std::chrono::seconds startTimeout{30};

Process launch(const Paths& paths, const Path& program, const Fd& log)
{
    // The engine runs in / so that it keeps no folder busy; the folders must not depend on that.
    std::map<std::string, std::string> variables;
    if (!environmentValue("CORDON_HOME").empty())
        variables["CORDON_HOME"] = paths.data.parent_path();
    return Process{{.arguments = {program},
                    .descriptors = {{STDOUT_FILENO, log.get()}, {STDERR_FILENO, log.get()}},
                    .folder = "/",
                    .detached = true,
                    .variables = variables}};
}

} // namespace

Fd connectOrStartEngine(const Paths& paths, const Path& program)
{
    const Path socket = paths.apiSocket();
    if (Fd connection = connectUnix(socket))
        return connection;

    // Of several clients that find no engine, one starts it and the rest wait here.
    const Fd turn = lockFile(paths.runtime / "start.lock");
    if (Fd connection = connectUnix(socket))
        return connection;

    makePrivateFolder(paths.data);
    const Fd log = openFile(paths.engineLog(), O_WRONLY | O_CREAT | O_APPEND);
    const off_t logStart = lseek(log.get(), 0, SEEK_END);
    const Process engine = launch(paths, program, log);
    const auto deadline = std::chrono::steady_clock::now() + startTimeout;
    while (!engine.endsWithin(Duration{2})) {
        if (Fd connection = connectUnix(socket))
            return connection;
        if (std::chrono::steady_clock::now() > deadline) {
            throw Error{ErrorCode::Timeout,
                        "the engine did not start in time; see " + paths.engineLog().string()};
        }
    }
    engine.wait();
    const Fd written = openFile(paths.engineLog(), O_RDONLY);
    lseek(written.get(), logStart, SEEK_SET);
    throw Error{ErrorCode::Unavailable,
                "the engine cannot start: " + trimmed(readAll(written.get(), "the engine's log"))};
}

} // namespace cordon
