#pragma once

#include "tests/e2e/Machines.h"
#include "tests/e2e/SshServer.h"

#include <csignal>

namespace cordon::test {

/// Another computer, as far as loopback gives one: a real sshd, behind which libvirt starts a real
/// libvirtd for the session of the server's user. It must outlive the engine's sandboxes.
class RemoteLibvirt {
public:
    explicit RemoteLibvirt(const TestEngine& engine)
        : m_engine{engine}, m_ssh{engine, R"(key host -t ed25519; key client -t ed25519
            cp client.pub authorized; mkdir -m 700 r c k store
            echo "SetEnv XDG_RUNTIME_DIR=$PWD/r XDG_CONFIG_HOME=$PWD/c XDG_CACHE_HOME=$PWD/k" >> config)"},
          m_port{m_ssh.serverPort()}
    {
        // With none of the user's own SSH settings, and leaving its id for cutLink().
        writeFile(engine.path("known_hosts"), "remote " + readFile(m_ssh.path("host.pub")));
        QFile::copy(m_ssh.path("client"), engine.path("client"));
        writeFile(
            engine.path("ssh"),
            QString{"#!/bin/sh\ncd '%1' && echo $$ > ssh.pid && exec ssh -F /dev/null -i client "
                    "-o UserKnownHostsFile=known_hosts -o HostKeyAlias=remote \"$@\"\n"}
                .arg(engine.path({}))
                .toUtf8());
        QFile::setPermissions(engine.path("ssh"), QFile::ReadOwner | QFile::ExeOwner);
    }
    RemoteLibvirt(const RemoteLibvirt&) = delete;
    RemoteLibvirt& operator=(const RemoteLibvirt&) = delete;

    ~RemoteLibvirt()
    {
        for (const QJsonObject& sandbox : m_engine.list({"ls"}))
            m_engine.run({"rm", sandbox["name"].toString()});
        m_engine.run({"engine", "stop"});
        QList<int> started = machines();
        for (const char* daemon : {"libvirtd", "virtlogd"})
            started << readFile(m_ssh.path("r/libvirt/") + daemon + ".pid").trimmed().toInt();
        for (const int process : started) {
            if (process > 1)
                kill(process, SIGKILL);
        }
    }

    [[nodiscard]] QString uri() const
    {
        return QString{"qemu+ssh://%1@127.0.0.1:%2/session?command=%3"}.arg(
            SshServer::user(), QString::number(m_port), m_engine.path("ssh"));
    }
    [[nodiscard]] QString store() const { return m_ssh.path("store"); }
    [[nodiscard]] QList<int> machines() const { return machinesIn(store()); }

    /// As the host "far".
    [[nodiscard]] Outcome add(const QStringList& options = {}) const
    {
        return m_engine.run(QStringList{"host", "add", uri(), "--name", "far", "--folder", store()}
                            + options);
    }

    /// With SIGKILL the connection ends, and with SIGSTOP it falls silent. No new one is taken.
    void cutLink(int signal)
    {
        m_ssh.close();
        m_cut = readFile(m_engine.path("ssh.pid")).trimmed().toInt();
        if (m_cut > 1)
            kill(m_cut, signal);
        m_silent = signal == SIGSTOP;
    }

    [[nodiscard]] bool mendLink()
    {
        if (m_silent && m_cut > 1)
            kill(m_cut, SIGCONT);
        return m_ssh.listen(QHostAddress::LocalHost, m_port);
    }

private:
    const TestEngine& m_engine;
    SshServer m_ssh;
    quint16 m_port;
    int m_cut = 0;
    bool m_silent = false;
};

} // namespace cordon::test
