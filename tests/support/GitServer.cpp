#include "tests/support/GitServer.h"

#include <QProcess>

namespace cordon::test {
namespace {

/// Keeps the settings of the machine and its user away.
QByteArray runGit(const QString& folder, const QStringList& arguments,
                  const QMap<QString, QString>& variables, const QByteArray& input,
                  bool mustSucceed)
{
    QProcessEnvironment environment;
    environment.insert("PATH", "/usr/local/bin:/usr/bin:/bin");
    environment.insert("GIT_CONFIG_NOSYSTEM", "1");
    for (const auto& [name, value] : variables.toStdMap())
        environment.insert(name, value);
    QProcess git;
    git.setProcessEnvironment(environment);
    git.setWorkingDirectory(folder);
    git.start("git", QStringList{"-c", "user.name=Colleague", "-c",
                                 "user.email=colleague@example.com", "-c", "safe.directory=*"}
                         + arguments);
    git.write(input);
    git.closeWriteChannel();
    if ((!git.waitForFinished(-1) || git.exitCode() != 0) && mustSucceed) {
        qFatal("git %s failed: %s", qPrintable(arguments.join(' ')),
               git.readAllStandardError().constData());
    }
    return git.readAllStandardOutput();
}

void sendCgiOutput(const QByteArray& output, WebReply& reply)
{
    const qsizetype headEnd = output.indexOf("\r\n\r\n");
    if (headEnd < 0) {
        reply.send(500);
        return;
    }
    int status = 200;
    WebHeaders headers;
    for (const QByteArray& line : output.left(headEnd).split('\n')) {
        const QByteArray name = line.left(line.indexOf(':'));
        const QByteArray value = line.mid(name.size() + 1).trimmed();
        if (name == "Status")
            status = value.left(3).toInt();
        else
            headers.emplace_back(name, value);
    }
    reply.begin(status, headers);
    reply.write(output.mid(headEnd + 4));
}

bool isGits(const QByteArray& path)
{
    return path.endsWith("/info/refs") || path.endsWith("/git-upload-pack")
           || path.endsWith("/git-receive-pack") || path.endsWith("/HEAD")
           || path.contains(".git/objects/");
}

} // namespace

GitServer::GitServer(const QStringList& names, QByteArray password, WebServer::Handler other)
    : m_password{std::move(password)}, m_other{std::move(other)},
      m_web{names, [this](const WebRequest& request, WebReply& reply) { serve(request, reply); }}
{
}

QString GitServer::folder(const QString& repository) const
{
    return m_root.filePath(repository);
}

void GitServer::create(const QString& repository, const QString& from) const
{
    if (from.isEmpty())
        git(".", {"init", "--bare", "--initial-branch=main", repository});
    else
        git(".", {"clone", "--bare", "--no-hardlinks", from, repository});
    git(repository, {"config", "http.receivepack", "true"});
}

QByteArray GitServer::git(const QString& repository, const QStringList& arguments) const
{
    return runGit(folder(repository), arguments, {}, {}, true).trimmed();
}

QMap<QByteArray, QByteArray> GitServer::refs(const QString& repository) const
{
    QMap<QByteArray, QByteArray> found;
    const QByteArray listing =
        git(repository, {"for-each-ref", "--format=%(refname) %(objectname)"});
    for (const QByteArray& line : listing.split('\n')) {
        if (const QByteArrayList parts = line.split(' '); parts.size() == 2)
            found.insert(parts[0], parts[1]);
    }
    return found;
}

QByteArray GitServer::commit(const QString& repository, const QString& message,
                             const QString& branch) const
{
    const QString ref = "refs/heads/" + branch;
    const QString parent = refs(repository).value(ref.toUtf8());
    const QStringList content = parent.isEmpty() ? QStringList{git(repository, {"mktree"})}
                                                 : QStringList{"-p", parent, parent + "^{tree}"};
    QByteArray made = git(repository, QStringList{"commit-tree", "-m", message} + content);
    git(repository, {"update-ref", ref, made});
    return made;
}

bool GitServer::admits(const WebRequest& request) const
{
    const QByteArrayList words = request.header("Authorization").split(' ');
    if (m_password.isEmpty() || (words.size() == 2 && words[1] == m_password))
        return true;
    const QByteArray pair = QByteArray::fromBase64(words.value(1));
    return pair.endsWith(':' + m_password) || pair.startsWith(m_password + ':');
}

void GitServer::serve(const WebRequest& request, WebReply& reply) const
{
    if (!isGits(request.path())) {
        if (m_other)
            m_other(request, reply);
        return;
    }
    if (!admits(request)) {
        reply.send(401, "Who are you?\n", {{"WWW-Authenticate", "Basic realm=\"git\""}});
        return;
    }
    const QMap<QString, QString> variables{
        {"GIT_PROJECT_ROOT", m_root.path()},
        {"GIT_HTTP_EXPORT_ALL", "1"},
        {"REMOTE_ADDR", "127.0.0.1"},
        {"REQUEST_METHOD", request.method},
        {"PATH_INFO", QByteArray::fromPercentEncoding(request.path())},
        {"QUERY_STRING", request.target.mid(request.path().size() + 1)},
        {"CONTENT_TYPE", request.header("Content-Type")},
        {"CONTENT_LENGTH", QString::number(request.body.size())},
        {"HTTP_CONTENT_ENCODING", request.header("Content-Encoding")},
        {"HTTP_GIT_PROTOCOL", request.header("Git-Protocol")}};
    sendCgiOutput(runGit(m_root.path(), {"http-backend"}, variables, request.body, false), reply);
}

} // namespace cordon::test
