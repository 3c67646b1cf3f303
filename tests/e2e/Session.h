#pragma once

#include "tests/e2e/Checks.h"

#include <QDir>

#include <unistd.h>

#include <csignal>

namespace cordon::test {

/// Gives an engine a libvirt session of its own. Root also hands it to the account that tests/run
/// makes, with copies of what that cannot read.
class OrdinarySession {
public:
    explicit OrdinarySession(TestEngine& engine) : m_engine{engine}
    {
        QDir{}.mkpath(engine.path("session"));
        engine.environment().insert("XDG_RUNTIME_DIR", engine.path("session"));
        if (geteuid() != 0)
            return;
        const QString script = R"sh(set -e; cd "$1"; rm cordon/cache; mkdir bin cordon/cache
            cp "$2"/cordon* bin; cp -r "$3/image" cordon/cache --reflink=auto; chown -R cordon-test: .)sh";
        VERIFY_STATUS(engine.runProgram("sh", {"-c", script, "sh", engine.path({}),
                                               TestEngine::program({}), TestEngine::sharedCache()}),
                      0);
        engine.setLauncher(
            {"setpriv", "--reuid=cordon-test", "--regid=cordon-test", "--clear-groups"},
            engine.path("bin"));
    }
    Q_DISABLE_COPY_MOVE(OrdinarySession)

    /// libvirt starts these for the session, and they would idle for two minutes.
    ~OrdinarySession()
    {
        m_engine.shutDown();
        for (const char* daemon : {"libvirtd", "virtlogd"}) {
            if (const int pid = idOf(daemon); pid > 1)
                kill(pid, SIGTERM);
        }
    }

    [[nodiscard]] int idOf(const QString& daemon) const
    {
        return readFile(m_engine.path("session/libvirt/" + daemon + ".pid")).trimmed().toInt();
    }

private:
    TestEngine& m_engine;
};

} // namespace cordon::test
