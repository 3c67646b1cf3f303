#include "tests/gui/Harness.h"
#include "tests/gui/ScriptedEngine.h"
#include "ui/models/EventModel.h"
#include "ui/widgets/DiffView.h"

#include <QAbstractItemModelTester>
#include <QJsonArray>
#include <QTableView>
#include <QTest>

#include <memory>

using namespace cordon::test;
using namespace cordon::ui;

class TrafficViewsTest final : public QObject {
    Q_OBJECT

    std::unique_ptr<ScriptedEngine> m_engine;
    std::unique_ptr<Window> m_window;

    void openWindow()
    {
        m_window = std::make_unique<Window>(m_engine->socketPath());
        m_window->awaitEngine();
    }

    void recordRequests(int count, const QString& host)
    {
        m_engine->record("shop", "network.connect", host);
        for (int number = 0; number < count; ++number)
            m_engine->record("shop", "http.request", host + '/' + QString::number(number),
                             request("GET"));
    }

    EventModel* timeline() const
    {
        return qobject_cast<EventModel*>(child<QTableView>(&m_window->main, "events")->model());
    }

    QStringList rows() const
    {
        QStringList lines;
        for (int line = 0; line < timeline()->rowCount(); ++line) {
            QStringList cells;
            for (const int field :
                 {EventModel::ActionColumn, EventModel::TargetColumn, EventModel::ResultColumn})
                cells << timeline()->index(line, field).data().toString();
            lines << cells.join('|').replace("(s)", "s");
        }
        return lines;
    }

private slots:
    void init()
    {
        xdotool({"mousemove", "0", "1600"});
        m_engine = std::make_unique<ScriptedEngine>();
    }

    void cleanup()
    {
        m_window.reset();
        m_engine.reset();
    }

    void aSensitiveActionIsItsSentenceAndOffersNoRule_data()
    {
        QTest::addColumn<QString>("danger");
        QTest::addColumn<QString>("allow");
        QTest::addColumn<QString>("warning");
        QTest::newRow("harmless") << "" << "Allow once" << "";
        QTest::newRow("force") << "rewrites" << "Allow the rewrite" << "replaces history";
        QTest::newRow("deletion") << "deletes" << "Allow the deletion" << "deletes something";
        QTest::newRow("unchecked") << "may_rewrite" << "Allow once" << "may be a force push";
    }

    void aSensitiveActionIsItsSentenceAndOffersNoRule()
    {
        QFETCH(QString, danger);
        QFETCH(QString, warning);
        openWindow();
        m_engine->putApproval("a",
                              aboutAction("git.push", "acme/shop",
                                          "push to **<b>%1\u202e** of **acme/shop**", {}, danger));
        const ApprovalPopup* asking = awaitPopup();
        const QString question = "shop wants to push to <b>%1\\u202e of acme/shop.";
        QCOMPARE(textOf(asking, "question"), question);
        QTRY_VERIFY(rowsOf(&m_window->main, "approvals").value(0).startsWith(question));
        QVERIFY(visibleText(asking).contains("This host is new to the project."));
        QVERIFY(!child<QAbstractButton>(asking, "once")->isVisible());
        QTEST(child(asking, "allow")->text(), "allow");
        QCOMPARE(child(asking, "allow")->property("look") == "danger", !danger.isEmpty());
        QCOMPARE(textOf(asking, "warning").isEmpty(), warning.isEmpty());
        QVERIFY(textOf(asking, "warning").contains(warning));
    }

    void longNamesLeaveRoomForCordonsWords()
    {
        openWindow();
        const QString name = "**" + QString{1500, 'W'} + "**";
        m_engine->putApproval(
            "a", aboutAction("git.push", "x",
                             "push to " + name + " of " + name + ", rewriting history", {}));
        const QString question = textOf(awaitPopup(), "question");
        QVERIFY2(question.size() < 200 && question.endsWith("…, rewriting history."),
                 qPrintable(question));
    }

    void aRequestIsShownWholeAndNotAsADiff()
    {
        openWindow();
        m_engine->putApproval(
            "a", aboutAction("process.exec", "/bin/x", "run **x**", "x\n@@ -1 +1 @@\n+y\u200b\n"));
        const auto* view = child<DiffView>(awaitPopup());
        QTRY_COMPARE(view->toPlainText(), "x\n@@ -1 +1 @@\n+y\\u200b");
        QCOMPARE(view->diff().added, 0);
        QCOMPARE(view->diff().hidden, 1);
        QCOMPARE(textOf(popup(), "added"), "");
        QVERIFY(visibleText(popup()).contains("enforced by the guest"));
    }

    void routineRequestsShareARowAndHideNothingElse()
    {
        m_engine->record("shop", "git.push", "acme/shop", {{"approval_status", "approved"}});
        recordRequests(700, "a.test:443");
        openWindow();
        const QAbstractItemModelTester tester{timeline()};
        QTRY_COMPARE(rows().size(), 2);
        recordRequests(50, "b.test:443");
        m_engine->record("shop", "http.request", "b.test:443/x",
                         violation("egress", "denied", {{"method", "PUT"}}));
        m_engine->record("shop", "network.uninspected", "c.test:443");
        m_engine->record("shop", "http.request", "b.test:443/y", request("GET", 404));
        QTRY_COMPARE(
            rows(),
            (QStringList{"Request|GET b.test:443/y|HTTP 404",
                         "Pass unread|c.test:443|Not inspected", "Request|PUT b.test:443/x|Blocked",
                         "750 requests|b.test:443, a.test:443|Done", "Push|acme/shop|Approved"}));
        QCOMPARE(timeline()->eventCount(), 756);

        m_window->open(Page::Timeline);
        click(&m_window->main, "everyRequest");
        QTRY_COMPARE(timeline()->rowCount(), EventModel::pageRows);
        QCOMPARE(rows().at(3), "Request|GET b.test:443/49|Done");
    }

    void aFloodOfRequestsLeavesNoGap()
    {
        m_engine->record("shop", "file.write", "first");
        openWindow();
        QTRY_COMPARE(timeline()->rowCount(), 1);
        recordRequests(EventModel::maxRows + 500, "a.test:443");
        const int total = EventModel::maxRows + 502;
        QTRY_COMPARE_WITH_TIMEOUT(timeline()->events().first().seq, total, 60'000);
        timeline()->loadOlder();
        QTRY_COMPARE_WITH_TIMEOUT(timeline()->eventCount(), total, 60'000);
        QCOMPARE(timeline()->rowCount(), 2);
    }

    void aViolationSaysWhatWasRefused()
    {
        m_engine->record(
            "shop", "process.exec", "/usr/bin/git",
            violation("command", "denied",
                      {{"argv", QJsonArray{"git", "push"}}, {"enforced_by", "guest"}}));
        m_engine->record("shop", "secret.withhold", "TOKEN", violation("egress", "unbound"));
        m_engine->record("shop", "custom.deploy", "ci.test",
                         violation("egress", "denied", {{"summary", "deploy"}}));
        openWindow();
        QTRY_COMPARE(rowsOf(&m_window->main, "violations").size(), 3);
        const QStringList lines = rowsOf(&m_window->main, "violations");
        QVERIFY2(lines[0].startsWith("deploy") && lines[0].contains("Blocked action"),
                 qPrintable(lines[0]));
        QVERIFY(lines[1].contains("Key withheld"));
        QVERIFY(lines[2].startsWith("git push")
                && lines[2].contains("Blocked command · enforced by the guest"));
        QCOMPARE(Wording::action("custom.deploy"), "Your action “deploy”");
    }

    void onlyTheLatestViolationsAreLoaded()
    {
        const auto refuse = [this] {
            m_engine->record("shop", "network.connect", "a.test:443", violation("egress", ""));
        };
        for (int count = 0; count < 1000; ++count)
            refuse();
        openWindow();
        QTRY_COMPARE_WITH_TIMEOUT(m_window->state.violationCount(), 1000, 30'000);
        QVERIFY(!m_window->state.hasOlderViolations());

        m_window.reset();
        refuse();
        openWindow();
        await("the violations", [this] { return m_window->state.hasOlderViolations(); });
        QCOMPARE(m_window->state.violationCount(), 1000);
    }
};

CORDON_GUI_TEST_MAIN(TrafficViewsTest)
#include "TrafficViewsTest.moc"
