#pragma once

// A test's daemon, reached beside the command line.

#include "engine/base/Process.h"
#include "engine/base/Sockets.h"
#include "engine/client/Client.h"
#include "tests/support/TestEngine.h"

#include <csignal>

namespace cordon::test {

/// Starts the daemon if none runs.
inline QJsonObject statusOf(const TestEngine& engine)
{
    return engine.list({"engine", "start"}).value(0);
}

inline Client clientOf(const TestEngine& engine)
{
    return Client{connectUnix(statusOf(engine)["socket"].toString().toStdString())};
}

/// Waits until that process of the test's own has ended.
inline void killOwn(int pid, int number = SIGKILL)
{
    const Process process = Process::find(Process::identify(pid)).value();
    process.signal(number);
    std::ignore = process.endsWithin(Duration{patienceMs});
}

} // namespace cordon::test
