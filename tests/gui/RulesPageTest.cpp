#include "tests/gui/Input.h"
#include "tests/gui/RealWindow.h"
#include "tests/support/TestServer.h"

#include <QPlainTextEdit>
#include <QTest>

using namespace cordon;
using namespace cordon::test;

namespace {

struct Rules {
    explicit Rules(const QByteArray& mine = {})
    {
        if (!mine.isEmpty())
            writeFile(file, mine);
        window.open(Page::Rules);
        awaitLine(main, "rules", "Built in");
    }

    void openProject() const
    {
        click(main, "otherProject");
        chooseFile(main, engine.workspace());
    }

    void expectVerdict(const QString& target, const QString& verdict) const
    {
        type(main, "whatIf", target);
        await(qPrintable(verdict), [&] { return textOf(main, "verdict") == verdict; });
    }

    TestEngine engine;
    QString file = engine.home() + "/config/policy.toml";
    RealWindow window{engine};
    QWidget* main = &window.main;
};

} // namespace

class RulesPageTest final : public QObject {
    Q_OBJECT
private slots:
    void editsKeepCommentsAndLineEnds()
    {
        const QByteArray before = "\xEF\xBB\xBF# Mine.\r\nversion = 1\r\n\r\n[network]\r\n"
                                  "allow = [\r\n  \"docs.test\", # the manuals\r\n]\r\n";
        const Rules rules{before};
        QVERIFY(awaitLine(rules.main, "rules", "docs.test").contains("Mine, line 6 | Not yet"));

        click(rules.main, "addRule");
        type(rules.main, "rulePattern", "prices.test");
        QCOMPARE(submit(rules.main), "");
        QCOMPARE(readFile(rules.file),
                 QByteArray{before}.replace("manuals\r\n", "manuals\r\n  \"prices.test\",\r\n"));
        rules.expectVerdict("prices.test", "Allow");

        for (const auto& [from, to] :
             {std::pair{"docs.test", "guide.test"}, {"guide.test", "docs.test"}}) {
            select(rules.main, "rules", from);
            click(rules.main, "changeRule");
            type(rules.main, "rulePattern", to);
            QCOMPARE(submit(rules.main), "");
            QVERIFY(readFile(rules.file).contains(QByteArray{to} + "\", # the manuals"));
        }

        select(rules.main, "rules", "prices.test");
        click(rules.main, "changeRule");
        choose(rules.main, "ruleEffect", "deny");
        QCOMPARE(submit(rules.main), "");
        QTRY_COMPARE(textOf(rules.main, "verdict"), "Deny");
        QVERIFY2(textOf(rules.main, "verdictReason").contains("policy.toml"),
                 qPrintable(textOf(rules.main, "verdictReason")));

        select(rules.main, "rules", "Deny | prices.test");
        click(rules.main, "removeRule");
        QCOMPARE(submit(rules.main), "");
        QTRY_COMPARE(textOf(rules.main, "verdict"), "Ask");
        QVERIFY(readFile(rules.file).startsWith(before));
    }

    void aBadRuleIsRefusedAndTheFileStays()
    {
        const Rules rules{"version = 1\n"};
        click(rules.main, "addRule");
        type(rules.main, "rulePattern", "two words");
        QVERIFY(submit(rules.main).contains("two words"));
        click(awaitDialog(rules.main), "cancel");

        click(rules.main, "editText");
        type(rules.main, "text", "version = 1\n[netwrok]\n");
        QVERIFY(submit(rules.main).contains("netwrok"));
        QTest::keyClick(awaitDialog(rules.main), Qt::Key_Escape);
        QVERIFY(textOf(rules.main, "formError").contains("not saved"));
        QCOMPARE(readFile(rules.file), "version = 1\n");
    }

    void aCommentNeverBecomesARule()
    {
        const QByteArray before = "version = 1\n# note\u2029network.allow = ['*']\n";
        const Rules rules{before};
        click(rules.main, "editText");
        QVERIFY(submit(rules.main).contains("line break"));
        QCOMPARE(readFile(rules.file), before);
    }

    void aFileThatChangedMeanwhileIsNotOverwritten()
    {
        const Rules rules{"version = 1\n"};
        click(rules.main, "editText");
        type(rules.main, "text", "version = 1\n# from the window\n");
        writeFile(rules.file, "version = 1\n# from an editor\n");
        QVERIFY(submit(rules.main).contains("changed"));
        QCOMPARE(readFile(rules.file), "version = 1\n# from an editor\n");
    }

    void theFirstRuleMakesTheProjectsFile()
    {
        const Rules rules;
        rules.openProject();
        QTRY_VERIFY(child<QTabBar>(rules.main, "layers")->isTabVisible(3));
        click(rules.main, "addRule");
        choose(rules.main, "ruleKind", "files");
        choose(rules.main, "ruleLayer", "project");
        type(rules.main, "rulePattern", "deploy/**");
        QCOMPARE(submit(rules.main), "");
        QCOMPARE(readFile(rules.engine.workspace(".cordon.toml")),
                 "version = 1\n\n[files]\nlocked = [\"deploy/**\"]\n");
        QVERIFY(awaitLine(rules.main, "rules", "deploy/**").contains("Project, line 4"));
        rules.expectVerdict("./deploy/run.sh", "Deny");
    }

    void trustShowsWhatItWidensAndCoversOnlyThat()
    {
        const Rules rules;
        const QString file = rules.engine.workspace(".cordon.toml");
        writeFile(file, "version = 1\nnetwork.allow = ['prices.test']\n");
        rules.openProject();
        rules.expectVerdict("prices.test", "Ask");
        awaitLine(rules.main, "rules", "Allow, once trusted | prices.test");

        click(rules.main, "reviewTrust");
        QVERIFY(child<QPlainTextEdit>(rules.main, "widens")->toPlainText().contains("prices.test"));
        writeFile(file, "version = 1\nnetwork.allow = ['prices.test', 'unseen.test']\n");
        QVERIFY(submit(rules.main).contains("changed"));
        click(awaitDialog(rules.main), "cancel");

        awaitLine(rules.main, "rules", "unseen.test");
        click(rules.main, "reviewTrust");
        QCOMPARE(submit(rules.main), "");
        QTRY_COMPARE(textOf(rules.main, "verdict"), "Allow");
        QCOMPARE(textOf(rules.main, "untrustedFile"), "");
    }

    void anEditTrustsNothingElseAndFollowsNoLink()
    {
        const Rules rules;
        const QString file = rules.engine.workspace(".cordon.toml");
        writeFile(file, "version = 1\nnetwork.allow = ['unseen.test']\n");
        rules.openProject();
        awaitLine(rules.main, "rules", "unseen.test");
        click(rules.main, "addRule");
        choose(rules.main, "ruleLayer", "project");
        type(rules.main, "rulePattern", "prices.test");
        QCOMPARE(submit(rules.main), "");
        awaitLine(rules.main, "rules", "prices.test");
        rules.expectVerdict("unseen.test", "Ask");

        click(rules.main, "addRule");
        choose(rules.main, "ruleLayer", "project");
        type(rules.main, "rulePattern", "other.test");
        const QByteArray before = readFile(file);
        const QString elsewhere = rules.engine.path("elsewhere.toml");
        QVERIFY(QFile::rename(file, elsewhere) && QFile::link(elsewhere, file));
        QVERIFY(submit(rules.main).contains("link"));
        QCOMPARE(readFile(elsewhere), before);
    }

    void aRuleTellsWhenItWasUsedAndARememberedAnswerCanBeTakenBack()
    {
        const TestServer server;
        Rules rules{"version = 1\n[network]\nallow = ['docs.test:80']\n[network.routes]\n"
                    + (server.route("docs.test") + server.route("prices.test")).toUtf8()};
        QCOMPARE(rules.engine.startSandbox("shop", {"--tier", "container"}).status, 0);
        const auto fetch =
            rules.engine.startShell("shop", "curl -fsS http://docs.test http://prices.test");
        const QString id = rules.engine.awaitApproval()["id"].toString();
        QCOMPARE(rules.engine.run({"approve", id, "--scope", "project"}).status, 0);
        QCOMPARE(finish(*fetch).status, 0);

        rules.openProject();
        await("the rule's use", [&] {
            return !awaitLine(rules.main, "rules", "Allow | docs.test:80").contains("Not yet");
        });
        select(rules.main, "rules", "Approved for the project shop");
        click(rules.main, "removeRule");
        QCOMPARE(submit(rules.main), "");
        choose(rules.main, "whatIfSandbox", "In shop");
        rules.expectVerdict("prices.test:80", "Ask");
    }
};

CORDON_GUI_TEST_MAIN(RulesPageTest)
#include "RulesPageTest.moc"
