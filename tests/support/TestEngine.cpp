#include "tests/support/TestEngine.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QJsonDocument>
#include <QTest>

namespace cordon::test {

bool waitUntil(const std::function<bool()>& condition, int timeoutMs)
{
    const QDeadlineTimer deadline{timeoutMs};
    for (int pauseMs = 2; !condition(); pauseMs = std::min(pauseMs * 2, 100)) {
        if (deadline.hasExpired())
            return false;
        QTest::qWait(pauseMs);
    }
    return true;
}

QByteArray readFile(const QString& path)
{
    QFile file{path};
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray{};
}

void writeFile(const QString& path, const QByteArray& content)
{
    QDir{}.mkpath(QFileInfo{path}.path());
    QFile file{path};
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size())
        qFatal("cannot write %s", qPrintable(path));
}

Outcome finish(QProcess& process)
{
    process.closeWriteChannel();
    const bool ended = waitUntil([&] { return process.state() == QProcess::NotRunning; });
    const bool normal = ended && process.error() != QProcess::FailedToStart
                        && process.exitStatus() == QProcess::NormalExit;
    return {normal ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError()};
}

qint64 statusFigure(const QByteArray& process, const QByteArray& name)
{
    const QByteArray status = readFile("/proc/" + process + "/status");
    const qsizetype at = status.indexOf('\n' + name + ':');
    return at < 0 ? 0 : std::strtoll(status.constData() + at + name.size() + 2, nullptr, 10);
}

namespace {

/// Whatever a test has put it through.
void verifyPeakMemory(const QByteArray& process)
{
    const qint64 mebibytes = statusFigure(process, "VmHWM") >> 10;
    QVERIFY2(mebibytes < 512, readFile("/proc/" + process + "/comm") + "took "
                                  + QByteArray::number(mebibytes) + " MiB");
}

} // namespace

TestEngine::TestEngine() : m_root{"/tmp/cordon-test-XXXXXX"}
{
    m_environment.insert("PATH", "/usr/local/bin:/usr/bin:/bin");
    m_environment.insert("LANG", "C.UTF-8");
    m_environment.insert("HOME", path("user"));
    m_environment.insert("CORDON_HOME", home());
    writeFile(path("user/.gitconfig"), "[user]\nname = Test User\nemail = test@example.com\n"
                                       "[init]\ndefaultBranch = main\n");
    QDir{}.mkpath(home());
    QDir{}.mkpath(sharedCache());
    QFile::link(sharedCache(), home() + "/cache");
    // Each test would boot two guests for nothing.
    writeFile(home() + "/config/engine.toml", "version = 1\npool.size = 0\n");
    writeFile(workspace("README.md"), "# Shop\n");
    const Outcome made =
        runProgram("sh", {"-c", "git init -q && git add . && git commit -qm First"});
    if (made.status != 0)
        qFatal("cannot make a repository: %s", made.all().constData());
}

TestEngine::~TestEngine()
{
    shutDown();
}

void TestEngine::shutDown()
{
    if (!QFileInfo::exists(home() + "/data") || std::exchange(m_isShutDown, true))
        return;
    const QList<QJsonObject> sandboxes = list({"ls"});
    verifyPeakMemory(readFile(home() + "/run/engine.pid").trimmed());
    for (const QJsonObject& sandbox : sandboxes) {
        const QString record =
            home() + "/data/sandboxes/" + sandbox["id"].toString() + "/sandbox.json";
        verifyPeakMemory(
            QByteArray::number(QJsonDocument::fromJson(readFile(record))["warden"]["pid"].toInt()));
        run({"rm", sandbox["name"].toString()});
    }
    run({"engine", "stop"});
    if (const QByteArray log = readFile(home() + "/data/engine.log"); log.contains("[error]"))
        qInfo().noquote() << "The engine's log:\n" << log.right(3000);
}

QString TestEngine::program(const QString& name)
{
    // Tests are built into tests/bin, beside bin.
    const QString self = QFileInfo{"/proc/self/exe"}.canonicalPath();
    return QDir::cleanPath(self + "/../../bin/" + name);
}

QString TestEngine::sharedCache()
{
    return qEnvironmentVariable("CORDON_TEST_CACHE", QDir::homePath() + "/.cache/cordon-tests");
}

QString TestEngine::server(const QString& name)
{
    return sharedCache() + "/servers/usr/"
           + (name == "tinyproxy" || name.startsWith("prom") ? "bin/" : "sbin/") + name;
}

QString TestEngine::workspace(const QString& file) const
{
    return QDir::cleanPath(path("shop/" + file));
}

void TestEngine::setLauncher(const QStringList& words, const QString& programFolder)
{
    m_launcher = words;
    m_cordon = programFolder + "/cordon";
}

QString TestEngine::policy(const QString& text)
{
    QString file = path(QString{"policy-%1.toml"}.arg(++m_policies));
    writeFile(file, "version = 1\n" + text.toUtf8() + '\n');
    return file;
}

std::unique_ptr<QProcess> TestEngine::startProgram(const QString& program,
                                                   const QStringList& arguments) const
{
    const QStringList words = m_launcher + QStringList{program} + arguments;
    auto process = std::make_unique<QProcess>();
    process->setProcessEnvironment(m_environment);
    process->setWorkingDirectory(workspace());
    process->start(words.first(), words.mid(1));
    process->waitForStarted();
    return process;
}

Outcome TestEngine::runProgram(const QString& program, const QStringList& arguments) const
{
    return finish(*startProgram(program, arguments));
}

std::unique_ptr<QProcess> TestEngine::start(const QStringList& arguments) const
{
    return startProgram(m_cordon, arguments);
}

Outcome TestEngine::run(const QStringList& arguments, const QByteArray& input) const
{
    const auto process = start(arguments);
    process->write(input);
    return finish(*process);
}

QList<QJsonObject> TestEngine::list(const QStringList& arguments) const
{
    const Outcome listed = run(arguments + QStringList{"--json"});
    // An empty list must never stand in for a failure.
    if (listed.status != 0)
        QTest::qFail(listed.all().constData(), __FILE__, __LINE__);
    QList<QJsonObject> objects;
    for (const QByteArray& line : listed.out.split('\n')) {
        if (!line.isEmpty())
            objects.append(QJsonDocument::fromJson(line).object());
    }
    return objects;
}

Outcome TestEngine::startSandbox(const QString& name, const QStringList& options) const
{
    return run(QStringList{"run", "--detach", "--name", name} + options
               + QStringList{"--", "sleep", "infinity"});
}

Outcome TestEngine::shell(const QString& sandbox, const QString& script) const
{
    return finish(*startShell(sandbox, script));
}

std::unique_ptr<QProcess> TestEngine::startShell(const QString& sandbox,
                                                 const QString& script) const
{
    return start({"exec", sandbox, "--", "bash", "-c", script});
}

QList<QJsonObject> TestEngine::events(const QString& sandbox, const QString& action) const
{
    QList<QJsonObject> all = list({"audit", "list", "--sandbox", sandbox});
    all.removeIf(
        [&](const QJsonObject& event) { return !action.isEmpty() && event["action"] != action; });
    return all;
}

QJsonObject TestEngine::awaitApproval() const
{
    QList<QJsonObject> pending;
    return waitUntil([&] { return !(pending = list({"approvals"})).isEmpty(); }) ? pending.first()
                                                                                 : QJsonObject{};
}

} // namespace cordon::test
