#pragma once

#include <QJsonObject>
#include <QList>
#include <QProcess>
#include <QTemporaryDir>

#include <functional>
#include <memory>

namespace cordon::test {

/// Emulated guests on a busy machine are slow. Only a failing test waits this long.
constexpr int patienceMs = 300'000;

/// Runs the event loop until `condition` holds. False if it does not in time.
[[nodiscard]] bool waitUntil(const std::function<bool()>& condition, int timeoutMs = patienceMs);

[[nodiscard]] QByteArray readFile(const QString& path);
/// Makes the folders above it, too.
void writeFile(const QString& path, const QByteArray& content);

/// Of a line in /proc/PROCESS/status. Sizes are in KiB.
[[nodiscard]] qint64 statusFigure(const QByteArray& process, const QByteArray& name);

struct Outcome {
    /// -1 if the program crashed or did not end.
    int status = -1;
    QByteArray out;
    QByteArray err;

    /// For a failed check's message.
    [[nodiscard]] QByteArray all() const
    {
        return "status " + QByteArray::number(status) + '\n' + out.left(2000) + err.left(2000);
    }
};

/// Closes its input and runs the event loop until it ends.
Outcome finish(QProcess& process);

/// The real programs with a CORDON_HOME, a home folder and a git repository of their own, in a
/// clean environment. The image and the agents come from the tests' shared cache. Destroying it
/// removes its sandboxes and stops its engine.
class TestEngine {
public:
    TestEngine();
    TestEngine(const TestEngine&) = delete;
    TestEngine& operator=(const TestEngine&) = delete;
    ~TestEngine();
    /// The same, ahead of that.
    void shutDown();

    /// "cordon", "cordond" or "cordon-gui", as built.
    [[nodiscard]] static QString program(const QString& name);
    /// CORDON_TEST_CACHE, or ~/.cache/cordon-tests.
    [[nodiscard]] static QString sharedCache();
    /// Debian's "nginx", "sshd" or "tinyproxy", which tests/run unpacks into that cache.
    [[nodiscard]] static QString server(const QString& name);

    /// A scratch path, outside the workspace and Cordon's state.
    [[nodiscard]] QString path(const QString& name) const { return m_root.filePath(name); }
    [[nodiscard]] QString home() const { return path("cordon"); }
    /// A repository named shop, with README.md in one commit by "Test User".
    [[nodiscard]] QString workspace(const QString& file = {}) const;
    [[nodiscard]] QProcessEnvironment& environment() { return m_environment; }
    /// Puts these words before every program that is started from now on, as to change user.
    void setLauncher(const QStringList& words, const QString& programFolder);

    /// A file with "version = 1" and this text, for --policy.
    [[nodiscard]] QString policy(const QString& text);

    /// Any program, in the workspace, with this environment.
    [[nodiscard]] std::unique_ptr<QProcess> startProgram(const QString& program,
                                                         const QStringList& arguments) const;
    Outcome runProgram(const QString& program, const QStringList& arguments) const;
    /// `cordon`.
    [[nodiscard]] std::unique_ptr<QProcess> start(const QStringList& arguments) const;
    Outcome run(const QStringList& arguments, const QByteArray& input = {}) const;
    /// The objects that a listing prints with --json.
    [[nodiscard]] QList<QJsonObject> list(const QStringList& arguments) const;

    /// Starts a sandbox that only sleeps.
    [[nodiscard]] Outcome startSandbox(const QString& name, const QStringList& options = {}) const;
    /// Runs a bash script in a sandbox.
    Outcome shell(const QString& sandbox, const QString& script) const;
    [[nodiscard]] std::unique_ptr<QProcess> startShell(const QString& sandbox,
                                                       const QString& script) const;
    /// A sandbox's events, or only those with this action.
    [[nodiscard]] QList<QJsonObject> events(const QString& sandbox,
                                            const QString& action = {}) const;
    /// The oldest pending approval, once there is one. Empty if none comes.
    [[nodiscard]] QJsonObject awaitApproval() const;

private:
    QTemporaryDir m_root;
    QProcessEnvironment m_environment;
    QStringList m_launcher;
    QString m_cordon = program("cordon");
    int m_policies = 0;
    bool m_isShutDown = false;
};

} // namespace cordon::test
