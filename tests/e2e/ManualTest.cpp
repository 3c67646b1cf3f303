// The manual's examples work, and what it names exists.

#include "tests/e2e/Clients.h"

#include <QDirIterator>
#include <QRegularExpression>

using namespace cordon::test;

namespace {

const QString source = CORDON_SOURCE;

// moc loses its way in raw strings.
// NOLINTBEGIN(modernize-raw-string-literal)
const QString commandPattern = "(?:^|^\\$ |`)cordon ([a-z][^`#|\\n]*)";
const QString certificatePattern = "\"[^\"\\n]*\\.pem\"";
const QString auditTablePattern = "^\\[+(forward|flood|alert|metrics|redact|timestamp)\\b";
const QString linkPattern = "\\]\\((?!https?:)([^)#]*)#?([^)]*)\\)";
const QString methodPattern = "\"([a-z]+\\.[a-z_]+)\",\\s+Role::";
// NOLINTEND(modernize-raw-string-literal)

QStringList pages()
{
    QStringList all{source + "/README.md"};
    for (const QFileInfo& page : QDir{source + "/docs"}.entryInfoList({"*.md"}))
        all.append(page.filePath());
    return all;
}

QList<QRegularExpressionMatch> matches(const QString& pattern, const QString& text)
{
    QList<QRegularExpressionMatch> found;
    const QRegularExpression expression{pattern, QRegularExpression::MultilineOption};
    for (const QRegularExpressionMatch& match : expression.globalMatch(text))
        found.append(match);
    return found;
}

QString allSourcesIn(const QStringList& folders)
{
    QString text;
    for (const QString& folder : folders) {
        for (QDirIterator files{
                 source + '/' + folder, {"*.cpp"}, QDir::Files, QDirIterator::Subdirectories};
             files.hasNext();)
            text += readFile(files.next());
    }
    return text;
}

/// The first line that it lacks. In a line, "…" stands for anything.
QString missingFrom(const QString& output, const QStringList& lines)
{
    for (const QString& line : lines) {
        QStringList parts = line.split("…", Qt::SkipEmptyParts);
        for (QString& part : parts)
            part = QRegularExpression::escape(part.trimmed());
        if (matches(parts.join(".*"), output).isEmpty())
            return line;
    }
    return {};
}

} // namespace

class ManualTest : public QObject {
    Q_OBJECT

private slots:
    void itsSessionsGoAsShown_data()
    {
        QTest::addColumn<QString>("page");
        for (const char* page : {"getting-started.md", "incidents.md"})
            QTest::newRow(page) << source + "/docs/" + page;
    }

    void itsSessionsGoAsShown()
    {
        QFETCH(QString, page);
        TestEngine engine;
        engine.environment().insert("PATH", TestEngine::program({}) + ":/usr/bin:/bin");
        const QStringList steps =
            ('\n' + QString{examplesIn(page, "console").join()}).split("\n$ ", Qt::SkipEmptyParts);
        QVERIFY(steps.size() > 10);
        for (const QString& step : steps) {
            const QStringList lines = step.split('\n', Qt::SkipEmptyParts);
            if (lines[0] == "cordon approvals")
                QVERIFY(!engine.awaitApproval().isEmpty());
            const Outcome ran = engine.runProgram("bash", {"-c", lines[0]});
            const QString missing = missingFrom(ran.out + ran.err, lines.mid(1));
            QVERIFY2(ran.status == 0 && missing.isEmpty(),
                     (lines[0] + " lacks '" + missing + "': ").toUtf8() + ran.all());
        }
    }

    void itsCommandsAndOptionsExist()
    {
        const TestEngine engine;
        QMap<QString, QString> helps;
        const auto helpOf = [&](const QStringList& words) {
            QString& help = helps[words.join(' ')];
            return help = help.isEmpty() ? engine.run(words + QStringList{"--help"}).out : help;
        };
        for (const QString& page : pages()) {
            for (const auto& use : matches(commandPattern, readFile(page))) {
                const QStringList words = use.captured(1).section(" -- ", 0, 0).split(' ');
                QStringList command;
                for (qsizetype at = 0; at < words.size() && helpOf(command).contains("Subcommands:")
                                       && words[at].front().isLower();
                     ++at) {
                    QVERIFY2(helpOf(command).contains("\n  " + words[at] + ' '),
                             qPrintable(use.captured()));
                    command.append(words[at]);
                }
                for (const QString& word : words.filter(QRegularExpression{"^--[a-z-]+$"}))
                    QVERIFY2(helpOf(command).contains(word), qPrintable(use.captured()));
            }
        }
        QVERIFY(helps.size() > 40);
    }

    void itsSettingsLoad()
    {
        TestEngine engine;
        // They name collectors, and a port to listen on.
        engine.setLauncher({"bwrap", "--dev-bind", "/", "/", "--unshare-net"},
                           TestEngine::program({}));
        int count = 0;
        for (const QString& page : pages()) {
            for (QByteArray text : examplesIn(page, "toml")) {
                // They name files that a reader would have.
                text = QString{text}
                           .replace(QRegularExpression{certificatePattern},
                                    '"' + source + "/tests/unit/policy/company.pem\"")
                           .toUtf8();
                text.prepend(text.contains("version = 1") ? "" : "version = 1\n");
                const bool isAudit = !matches(auditTablePattern, text).isEmpty();
                const QString policy = engine.path("example.toml");
                const auto [file, command] =
                    isAudit ? std::pair{QString{"audit.toml"}, QStringList{"audit", "reload"}}
                    : text.contains("[pool]")
                        ? std::pair{QString{"engine.toml"}, QStringList{"host", "ls"}}
                    : text.contains("title =")
                        ? std::pair{QString{"agents/bot.toml"}, QStringList{"agent", "ls"}}
                        : std::pair{policy, QStringList{"policy", "check", policy}};
                const QString path = QDir{engine.home() + "/config"}.filePath(file);
                writeFile(path, text);
                const Outcome loaded = engine.run(command);
                QVERIFY2(loaded.status == 0 && !loaded.out.contains(".toml:"),
                         page.toUtf8() + loaded.all());
                QVERIFY(QFile::remove(path));
                ++count;
            }
        }
        QVERIFY(count > 20);
    }

    void itsLinksLeadSomewhere()
    {
        for (const QString& page : pages()) {
            for (const auto& link : matches(linkPattern, readFile(page))) {
                const QString target = link.captured(1).isEmpty()
                                           ? page
                                           : QFileInfo{page}.dir().filePath(link.captured(1));
                QStringList anchors{""};
                for (const auto& heading : matches("^#+ (.*)", readFile(target))) {
                    anchors.append(heading.captured(1)
                                       .toLower()
                                       .remove(QRegularExpression{"[^a-z0-9 _-]"})
                                       .replace(' ', '-'));
                }
                QVERIFY2(QFileInfo::exists(target) && anchors.contains(link.captured(2)),
                         qPrintable(page + ": " + link.captured()));
            }
        }
    }

    void theTestsThatItNamesExist()
    {
        const QString tests = allSourcesIn({"tests"});
        for (const QString& page : pages()) {
            const QString text = readFile(page);
            for (const auto& name : matches("`([A-Z]\\w+Test)\\b", text))
                QVERIFY2(tests.contains("class " + name.captured(1) + ' '),
                         qPrintable(name.captured()));
            for (const auto& row : matches("`[A-Z]\\w+Test::.*", text)) {
                for (const auto& name :
                     matches("(?:::|`)([a-z]+(?:[A-Z][a-z0-9]*){2,})`", row.captured()))
                    QVERIFY2(tests.contains("void " + name.captured(1) + "()"),
                             qPrintable(name.captured()));
            }
        }
    }

    void itHasEveryCommandAndMethod()
    {
        const QString commands = readFile(source + "/docs/cli.md");
        const auto listed = matches("^  ([a-z]+)  ", TestEngine{}.run({"--help"}).out);
        QVERIFY(listed.size() > 30);
        for (const auto& command : listed)
            QVERIFY2(!matches('`' + command.captured(1) + "\\b", commands).isEmpty(),
                     qPrintable(command.captured()));
        const QString api = readFile(source + "/docs/api.md");
        const auto methods = matches(methodPattern, allSourcesIn({"engine", "app"}));
        QVERIFY(methods.size() > 30);
        for (const auto& method : methods)
            QVERIFY2(api.contains('`' + method.captured(1) + '`'), qPrintable(method.captured(1)));
    }
};

QTEST_GUILESS_MAIN(ManualTest)
#include "ManualTest.moc"
