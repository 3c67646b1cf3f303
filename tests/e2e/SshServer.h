#pragma once

#include "tests/support/TestEngine.h"

#include <QTcpServer>

#include <pwd.h>
#include <unistd.h>

namespace cordon::test {

/// OpenSSH's own server on loopback, started for each connection as inetd would. It needs the event
/// loop to run. Its folder has the host keys, `authorized` and `log`.
class SshServer : public QTcpServer {
public:
    /// `setUp` is a script that runs in its folder as its user. It makes host keys named host*.
    SshServer(const TestEngine& engine, const QString& setUp) : m_engine{engine}
    {
        QFile::copy(TestEngine::server("sshd"), path("sshd"));
        writeFile(path("config"), ("AuthorizedKeysFile " + path("authorized")
                                   + "\nStrictModes no\nAcceptEnv GIT_PROTOCOL\nPermitUserRC no\n"
                                     "PasswordAuthentication no\nKbdInteractiveAuthentication no\n")
                                      .toUtf8());
        if (geteuid() == 0)
            engine.runProgram("chown", {"-R", user() + ':', path({})});
        const Outcome made =
            shell("key() { ssh-keygen -q -N '' -f \"$@\"; }; touch authorized; " + setUp + R"(
            for each in host*.pub; do case $each in
                *-cert.pub) echo "HostCertificate $PWD/$each";;
                *) echo "HostKey $PWD/${each%.pub}";;
            esac; done >> config)");
        if (made.status != 0 || !QFile::exists(path("sshd")) || !listen(QHostAddress::LocalHost))
            qFatal("cannot set sshd up; tests/run unpacks it: %s", made.all().constData());
    }

    /// Root's sshd would need an account and a folder of its own.
    [[nodiscard]] static QString user()
    {
        return geteuid() == 0 ? "cordon-test" : getpwuid(geteuid())->pw_name;
    }
    [[nodiscard]] QString path(const QString& name) const { return m_folder.filePath(name); }
    [[nodiscard]] QString route(const QString& name) const
    {
        return QString{"'%1:22' = '127.0.0.1:%2'\n"}.arg(name).arg(serverPort());
    }
    [[nodiscard]] int connections() const { return m_connections; }
    [[nodiscard]] qsizetype logins() const
    {
        return readFile(path("log")).count("Accepted publickey");
    }

    /// In its folder, as its user.
    Outcome shell(const QString& script) const
    {
        const QStringList words =
            asUser({"env", "-C", path({}), "HOME=" + path({}), "sh", "-ec", script});
        return m_engine.runProgram(words.first(), words.mid(1));
    }

protected:
    void incomingConnection(qintptr descriptor) override
    {
        ++m_connections;
        const auto socket = static_cast<int>(descriptor);
        const QStringList words =
            asUser({path("sshd"), "-i", "-f", path("config"), "-E", path("log")});
        auto* sshd = new QProcess{this};
        sshd->setChildProcessModifier([socket] {
            dup2(socket, STDIN_FILENO);
            dup2(socket, STDOUT_FILENO);
        });
        sshd->start(words.first(), words.mid(1));
        ::close(socket);
    }

private:
    [[nodiscard]] static QStringList asUser(const QStringList& words)
    {
        const QStringList change{"setpriv", "--reuid=" + user(), "--regid=" + user(),
                                 "--clear-groups"};
        return geteuid() == 0 ? change + words : words;
    }

    const TestEngine& m_engine;
    QTemporaryDir m_folder{"/tmp/cordon-sshd-XXXXXX"};
    int m_connections = 0;
};

} // namespace cordon::test
