#pragma once

#include "tests/support/WebServer.h"

#include <QMap>
#include <QTemporaryDir>

namespace cordon::test {

/// git's own http-backend behind a WebServer, for fetching and pushing. Repositories are named as
/// in a URL, such as "acme/shop.git", and answer without the ".git" too.
class GitServer {
public:
    /// With a password, every request for a repository needs it: by Basic authentication, as the
    /// password or as the user, or as a Bearer token. Requests that are not git's go to `other`.
    explicit GitServer(const QStringList& names, QByteArray password = {},
                       WebServer::Handler other = {});

    [[nodiscard]] WebServer& web() { return m_web; }
    [[nodiscard]] const WebServer& web() const { return m_web; }

    /// Makes a bare repository whose default branch is main: empty, or a copy of the one at `from`.
    void create(const QString& repository, const QString& from = {}) const;
    [[nodiscard]] QString folder(const QString& repository) const;
    /// From each ref, such as "refs/heads/main", to its object's name.
    [[nodiscard]] QMap<QByteArray, QByteArray> refs(const QString& repository) const;
    /// Runs git in a repository and returns its trimmed output. A failure ends the test program.
    QByteArray git(const QString& repository, const QStringList& arguments) const;
    /// Adds a commit to a branch, as if someone else had pushed it. Returns its name.
    QByteArray commit(const QString& repository, const QString& message,
                      const QString& branch = "main") const;

private:
    void serve(const WebRequest& request, WebReply& reply) const;
    [[nodiscard]] bool admits(const WebRequest& request) const;

    QTemporaryDir m_root{"/tmp/cordon-test-git-XXXXXX"};
    const QByteArray m_password;
    const WebServer::Handler m_other;
    WebServer m_web;
};

} // namespace cordon::test
