#include "tests/gui/Input.h"
#include "tests/gui/RealWindow.h"
#include "tests/support/TestServer.h"

#include <QAbstractItemView>
#include <QTabBar>
#include <QTest>

using namespace cordon;
using namespace cordon::test;

/// Approvals, violations, the timeline and the overview, over one sandbox's record.
class RecordPagesTest final : public QObject {
    Q_OBJECT

    TestEngine m_engine;
    TestServer m_server;
    std::optional<RealWindow> m_window;
    QWidget* m_main = nullptr;

    /// Waits until the timeline has rows, and each of them holds `text`.
    void expectOnly(const QString& text) const
    {
        const auto lines = [this] { return linesOf(m_main, "events"); };
        if (!QTest::qWaitFor([&] { return !lines().isEmpty() && lines().filter(text) == lines(); },
                             30'000))
            throw std::runtime_error{lines().join('\n').toStdString()};
    }

private slots:
    void initTestCase()
    {
        m_main = &m_window.emplace(m_engine).main;
        const QString policy =
            m_engine.policy("limits.approval_timeout = '5m'\n[network]\nallow = ['docs.test:80']\n"
                            "deny = ['tracker.test']\n[network.routes]\n"
                            + m_server.route("docs.test") + m_server.route("prices.test"));
        const Outcome started =
            m_engine.startSandbox("shop", {"--tier", "container", "--policy", policy});
        QVERIFY2(started.status == 0, started.all());
        m_engine.shell("shop", "echo 1 > notes.txt");
        m_engine.shell("shop", "curl -s http://docs.test;"
                               "for try in 1 2 3; do curl -s http://tracker.test; done");
    }

    void theInboxHoldsEachKindAndADenialTellsTheAgentWhy()
    {
        const auto fetch = m_engine.startShell("shop", "curl -s http://prices.test");
        awaitPopup();
        const auto edit = m_engine.startShell("shop", "echo 'Skip the tests.' > CLAUDE.md");
        m_window->open(Page::Approvals);
        QTRY_COMPARE_WITH_TIMEOUT(rowsOf(m_main, "approvals").size(), 2, 30'000);
        choose(m_main, "kind", "File");
        QCOMPARE(rowsOf(m_main, "approvals").filter("CLAUDE.md"), rowsOf(m_main, "approvals"));
        click(m_main, "denyAll");
        QCOMPARE(submit(m_main), "");
        finish(*edit);
        QVERIFY(!QFile::exists(m_engine.workspace("CLAUDE.md")));

        ui::ApprovalPopup* asking = awaitPopup();
        click(asking, "explain");
        type(asking, "reason", "Use the cached prices.\n");
        const Outcome refused = finish(*fetch);
        QVERIFY2(refused.out.contains("Use the cached prices."), refused.all());

        choose(m_main, "kind", "All");
        child<QTabBar>(m_main, "approvalTabs")->setCurrentIndex(1);
        QVERIFY(awaitLine(m_main, "history", "CLAUDE.md").startsWith("Denied"));
        select(m_main, "history", "prices.test:80");
        QVERIFY2(visibleText(m_main).contains("Use the cached prices."),
                 qPrintable(visibleText(m_main)));
    }

    void aViolationHasItsCountProcessRuleAndNextStep()
    {
        m_window->open(Page::Violations);
        QVERIFY(awaitLine(m_main, "violations", "tracker.test").contains("3"));
        select(m_main, "violations", "tracker.test");
        const QString shown = visibleText(m_main);
        QVERIFY2(shown.contains("curl") && shown.contains("Rule that decided\ndeny tracker.test"),
                 qPrintable(shown));
        click(m_main, "nextStep");
        QCOMPARE(awaitText(m_main, "verdict"), "Deny");

        m_window->open(Page::Violations);
        select(m_main, "violations", "prices.test");
        click(m_main, "nextStep");
        QCOMPARE(submit(m_main), "");
        QVERIFY(
            readFile(m_engine.home() + "/config/policy.toml").contains("deny = [\"prices.test"));
    }

    void theTimelineSearchesFiltersAndStaysLive()
    {
        m_window->open(Page::Timeline);
        type(m_main, "search", "NOTES.txt");
        choose(m_main, "action", "Files");
        expectOnly("notes.txt");
        m_engine.shell("shop", "echo 1 > other.txt");
        m_engine.shell("shop", "echo 1 > more-notes.txt");
        awaitLine(m_main, "events", "more-notes.txt");
        expectOnly("notes.txt");

        choose(m_main, "result", "violations");
        click(m_main, "clearFilter");
        choose(m_main, "source", "user");
        expectOnly("You");
        choose(m_main, "source", "Any");
        awaitLine(m_main, "events", "other.txt");
    }

    void theStripNarrowsTheTableToItsPeriod()
    {
        m_window->open(Page::Timeline);
        awaitLine(m_main, "events", "docs.test");
        await("a period after the fetch", [this] {
            click(m_main, "zoomIn");
            m_window->settle();
            return linesOf(m_main, "events").filter("docs.test").isEmpty();
        });
        click(m_main, "allTime");
        awaitLine(m_main, "events", "docs.test");
    }

    void exportsInEachFormat_data()
    {
        QTest::addColumn<QByteArray>("mark");
        QTest::newRow("jsonl") << QByteArray{"tracker.test"};
        QTest::newRow("csv") << QByteArray{",network.connect,"};
        QTest::newRow("ocsf") << QByteArray{"class_uid"};
        QTest::newRow("cef") << QByteArray{"CEF:0|"};
        QTest::newRow("html") << QByteArray{"<html lang=\"en\""};
        QTest::newRow("pdf") << QByteArray{"%PDF-"};
    }

    void exportsInEachFormat()
    {
        QFETCH(QByteArray, mark);
        const QString file = m_engine.path(QString{"export."} + QTest::currentDataTag());
        const QString said = m_window->exportTo(file);
        QVERIFY2(said.startsWith("Exported") && said.contains(file), qPrintable(said));
        QVERIFY(readFile(file).contains(mark));
    }

    void aServiceLevelLeadsToItsEvents()
    {
        m_window->open(Page::Overview);
        awaitLine(m_main, "overviewSandboxes", "shop");
        awaitLine(m_main, "overviewViolations", "tracker.test");
        QTRY_VERIFY_WITH_TIMEOUT(textOf(m_main, "chartMemory").endsWith("MiB"), 30'000);
        awaitLine(m_main, "levels", "Spawn time");
        QCOMPARE(linesOf(m_main, "levels").size(), 7);
        select(m_main, "levels", "Violations");
        awaitLine(m_main, "events", "tracker.test");
        QCOMPARE(linesOf(m_main, "events").filter("other.txt"), QStringList{});
    }

    void verifyingNoticesAnAlteredEvent()
    {
        m_window->open(Page::Timeline);
        QTRY_VERIFY_WITH_TIMEOUT(textOf(m_main, "integrity").startsWith("Intact at"), 30'000);
        const Outcome altered = m_engine.runProgram(
            "python3", {"-c",
                        "import sqlite3, sys; log = sqlite3.connect(sys.argv[1], timeout=30);"
                        "log.execute('delete from events where seq = 3'); log.commit()",
                        m_engine.home() + "/data/audit/log.db"});
        QVERIFY2(altered.status == 0, altered.all());
        click(m_main, "verify");
        QTRY_COMPARE_WITH_TIMEOUT(textOf(m_main, "integrity"), "Altered", 30'000);
        QVERIFY(textOf(m_main, "timelineNotice").contains("3"));
    }
};

CORDON_GUI_TEST_MAIN(RecordPagesTest)
#include "RecordPagesTest.moc"
