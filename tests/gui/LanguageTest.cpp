#include "tests/gui/Harness.h"
#include "ui/client/EngineWords.h"
#include "ui/desktop/Desktop.h"

#include <QDir>
#include <QDirIterator>
#include <QRegularExpression>
#include <QTest>

using namespace cordon::ui;

namespace {

QString contentOf(const QString& path)
{
    QFile file{path};
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString{};
}

QStringList matches(const QString& pattern, const QString& text)
{
    const QRegularExpression expression{pattern, QRegularExpression::DotMatchesEverythingOption};
    QStringList found;
    for (const QRegularExpressionMatch& match : expression.globalMatch(text))
        found.append(match.captured(1));
    found.sort();
    return found;
}

} // namespace

class LanguageTest final : public QObject {
    Q_OBJECT
private slots:
    void everySentenceIsTranslated()
    {
        const QTemporaryDir copies;
        const QDir folder{CORDON_SOURCE "/translations"};
        const QStringList catalogues = folder.entryList({"*.ts"});
        QVERIFY(catalogues.contains("cordon_fr.ts"));
        for (const QString& name : catalogues)
            QVERIFY(QFile::copy(folder.filePath(name), copies.filePath(name)));
        qputenv("LUPDATE", CORDON_LUPDATE);
        QCOMPARE(QProcess::execute(folder.filePath("update"), {copies.path()}), 0);

        for (const QString& name : catalogues) {
            const QStringList messages =
                matches("<message(.*?)</message>", contentOf(copies.filePath(name)));
            QVERIFY(!messages.isEmpty());
            for (const QString& message : messages) {
                const QString source = matches("<source>(.*?)<", message).value(0);
                const QStringList forms =
                    matches("<(?:translation|numerusform)>([^<\n]+)</", message);
                QVERIFY2(!message.contains("unfinished") && !forms.isEmpty(),
                         qPrintable(name + " lacks: " + source));
                for (const QString& form : forms)
                    QCOMPARE(matches("(%L?[0-9])", form), matches("(%L?[0-9])", source));
            }
        }
    }

    void theLocaleChoosesTheLanguage_data()
    {
        QTest::addColumn<QString>("word");
        QTest::newRow("fr_FR") << "En pause";
        QTest::newRow("fr_CA") << "En pause";
        QTest::newRow("ja_JP") << "Paused";
    }

    void theLocaleChoosesTheLanguage()
    {
        QFETCH(QString, word);
        QObject owner;
        installLanguage(QLocale{QTest::currentDataTag()}, owner);
        QCOMPARE(Wording::state({.state = Sandbox::State::Paused}).word, word);
    }

    void everyBuiltInActionIsTranslatedWithItsNames()
    {
        QObject owner;
        installLanguage(QLocale{"fr_FR"}, owner);
        QString catalogue;
        for (const QFileInfo& file :
             QDir{CORDON_SOURCE "/resources/actions"}.entryInfoList({"*.txt"}))
            catalogue += contentOf(file.filePath());
        const QStringList deeds = matches("\n[^#[\n][^\n]*  [^\n]+  ([^\n]+)", catalogue);
        QCOMPARE_GT(deeds.size(), 100);
        for (QString deed : deeds) {
            deed.replace(QRegularExpression{"^[{]verb[}]"}, "replace")
                .replace("{files}", "2 files");
            deed.replace('[', "**").replace(']', "**");
            const QString french = localDeed(deed);
            QVERIFY2(french.section(' ', 0, 0) != deed.section(' ', 0, 0), qPrintable(deed));
            QCOMPARE(matches("[*][*](.*?)[*][*]", french), matches("[*][*](.*?)[*][*]", deed));
        }
    }

    void theEngineStillSaysEachKnownReason()
    {
        QString source;
        for (const QString folder :
             {"/engine", "/app/daemon", "/resources/image", "/resources/images"}) {
            for (QDirIterator files{CORDON_SOURCE + folder, QDir::Files,
                                    QDirIterator::Subdirectories};
                 files.hasNext();)
                source += contentOf(files.next());
        }
        source.remove(QRegularExpression{"\"\\s+\""});
        for (const QString pattern : reasonPatterns()) {
            // The engine builds its sentences from clauses.
            for (const QString& clause : pattern.split(QRegularExpression{"%[1-9]|[.,] (and )?"}))
                QVERIFY2(source.contains(clause.trimmed()), qPrintable(clause));
        }
    }

    void aGuestsNamesAreNeverTranslatedOrExpanded()
    {
        QCOMPARE(localReason("no rule matches"), "no rule matches");
        QObject owner;
        installLanguage(QLocale{"fr_FR"}, owner);
        QCOMPARE(localDeed("push 3 commits to **%2 of %9** of **a, rewriting history**"),
                 "pousser 3 commits vers **%2 of %9** de **a, rewriting history**");
        QCOMPARE(localDeed("push 1 commit to **a** of **b**, rewriting history"),
                 "pousser 1 commit vers **a** de **b**, en réécrivant l’historique");
        QCOMPARE(localReason("the path is locked (no rule matches)."),
                 "le chemin est verrouillé (no rule matches).");
        QCOMPARE(localReason("a sentence of a later engine"), "a sentence of a later engine");
    }
};

CORDON_GUI_TEST_MAIN(LanguageTest)
#include "LanguageTest.moc"
