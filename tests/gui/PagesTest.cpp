#include "tests/gui/Harness.h"
#include "tests/gui/ScriptedEngine.h"
#include "ui/models/EventModel.h"
#include "ui/pages/sandboxes/CreateDialog.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QJsonArray>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QScrollBar>
#include <QTableView>
#include <QTest>
#include <QTextDocumentFragment>

#include <memory>

using namespace cordon::test;
using namespace cordon::ui;

namespace {

bool isUnbroken(const EventModel& model)
{
    const QList<AuditEvent>& events = model.events();
    return std::ranges::adjacent_find(
               events,
               [](const auto& newer, const auto& older) { return newer.seq != older.seq + 1; })
           == events.end();
}

} // namespace

class PagesTest final : public QObject {
    Q_OBJECT

    std::unique_ptr<ScriptedEngine> m_engine;
    std::unique_ptr<Window> m_window;
    MainWindow* m_main = nullptr;

    CreateDialog* openCreateDialog(const QString& folder)
    {
        click(m_main, "overviewCreate");
        auto* dialog = child<CreateDialog>(m_main);
        m_window->settle();
        child<QLineEdit>(dialog, "folder")->setText(folder);
        return dialog;
    }

    ScriptedEngine::Call lastCall(const QString& method)
    {
        m_window->settle();
        return m_engine->calls(method).value(m_engine->calls(method).size() - 1);
    }

    void recordWrites(int count)
    {
        for (int done = 0; done < count; ++done)
            m_engine->record("shop", "file.write", "a.txt");
    }

    EventModel* timeline()
    {
        return qobject_cast<EventModel*>(child<QTableView>(m_main, "events")->model());
    }

private slots:
    void init()
    {
        m_engine = std::make_unique<ScriptedEngine>();
        m_window = std::make_unique<Window>(m_engine->socketPath());
        m_main = &m_window->main;
        for (const char* view : {"sandboxes", "approvals", "violations", "events"})
            new QAbstractItemModelTester{child<QAbstractItemView>(m_main, view)->model(), m_main};
        m_window->awaitEngine();
    }

    void cleanup()
    {
        m_window.reset();
        m_engine.reset();
    }

    void tellsTheEngineThatItShowsApprovals()
    {
        QCOMPARE(lastCall("engine.hello").params["window"], true);
    }

    void theFirstRunBuildsTheImageWithProgress()
    {
        m_engine->hold("image.build");
        const Window first{m_engine->socketPath(), {.firstRun = true}};
        QTRY_COMPARE(textOf(&first.main, "imageStep"), "To do");
        click(&first.main, "buildImage");
        QTRY_COMPARE(m_engine->calls("image.build").size(), 1);
        const ScriptedEngine::Call build = lastCall("image.build");
        m_engine->reportProgress(build, "Downloading the kernel");
        QTRY_VERIFY(visibleText(&first.main).contains("Downloading the kernel"));

        // The engine gives a build up when its connection closes.
        click(&first.main, "cancelTask");
        QVERIFY(build.params["while_connected"].toBool());
        QTRY_VERIFY(!build.client || build.client->state() != QLocalSocket::ConnectedState);
        click(&first.main, "buildImage");
        QTRY_COMPARE(m_engine->calls("image.build").size(), 2);
        m_engine->refuse(lastCall("image.build"), "the mirror does not answer");
        QTRY_COMPARE(textOf(&first.main, "imageOutcome"), "The mirror does not answer.");
    }

    void theOverviewCountsLive()
    {
        m_engine->putSandbox("shop");
        m_engine->putSandbox("old", {{"state", "stopped"}});
        m_engine->putApproval("a");
        recordWrites(2);
        m_engine->record("shop", "network.connect", "a.example:443", violation("egress", "no"));
        QTRY_COMPARE(child(m_main, "blockedFigure")->accessibleName(), "Blocked: 1");
        QCOMPARE(child(m_main, "runningFigure")->accessibleName(), "Running: 1");
        QCOMPARE(child(m_main, "waitingFigure")->accessibleName(), "Waiting for you: 1");
        QCOMPARE(rowsOf(m_main, "pages").at(2), "Approvals, 1 waiting");
        QTRY_VERIFY(rowsOf(m_main, "overviewSandboxes").at(0).contains("a.example:443"));
        QTRY_COMPARE(textOf(m_main, "chartEvents"), "3 events");
        QCOMPARE(textOf(m_main, "chartViolations"), "1 blocked");
        click(m_main, "blockedFigure");
        QVERIFY(child<QWidget>(m_main, "violations")->isVisible());
    }

    void isolationIsAlwaysInView_data()
    {
        QTest::addColumn<QString>("word");
        QTest::addColumn<QString>("warning");
        QTest::newRow("hardware") << "Hardware isolation" << "";
        QTest::newRow("emulated") << "Emulated" << "security boundary";
        QTest::newRow("shared-kernel") << "Shared kernel" << "code that you trust";
    }

    void isolationIsAlwaysInView()
    {
        QFETCH(QString, word);
        QFETCH(QString, warning);
        m_engine->putSandbox("shop", {{"isolation_level", QTest::currentDataTag()}});
        m_window->open(Page::Sandboxes);
        QTRY_COMPARE(textOf(m_main, "isolation"), word);
        QVERIFY(rowsOf(m_main, "sandboxes").at(0).endsWith(word));
        QCOMPARE(textOf(m_main, "weakness").isEmpty(), warning.isEmpty());
        QVERIFY(textOf(m_main, "weakness").contains(warning));
    }

    void actionsFollowTheSelectedSandbox()
    {
        m_engine->putSandbox("first");
        m_engine->putSandbox("shop");
        m_window->open(Page::Sandboxes);
        QTRY_COMPARE(textOf(m_main, "sandboxName"), "first");
        QTest::keyClick(child<QListView>(m_main, "sandboxes"), Qt::Key_Down);
        m_engine->putSandbox("first", {{"state", "removed"}});
        click(m_main, "copy");
        QCOMPARE(QApplication::clipboard()->text(), "cordon attach shop");
        for (const auto& [control, state] : {std::pair{"primary", "Paused"},
                                             {"primary", "Running"},
                                             {"stop", "Stopped"},
                                             {"primary", "Running"}}) {
            click(m_main, control);
            m_window->settle();
            QCOMPARE(textOf(m_main, "state"), state);
        }
        QCOMPARE(lastCall("sandbox.start").params["sandbox"], "id-shop");

        m_engine->putSandbox("shop", {{"exit_status", 0}});
        QTRY_COMPARE(textOf(m_main, "attachLine"), "cordon exec shop -- bash");

        m_engine->hold("sandbox.pause");
        click(m_main, "primary");
        m_engine->refuse(lastCall("sandbox.pause"), "libvirt is away");
        QTRY_COMPARE(textOf(m_main, "sandboxError"), "Libvirt is away.");
    }

    void startIsOfferedOnlyOnceStoppingIsDone()
    {
        m_engine->hold("sandbox.stop");
        m_engine->putSandbox("shop");
        m_window->open(Page::Sandboxes);
        click(m_main, "stop");
        const QJsonObject stopped = m_engine->putSandbox("shop", {{"state", "stopped"}});
        const ScriptedEngine::Call stop = lastCall("sandbox.stop");
        QCOMPARE(textOf(m_main, "state"), "Stopping");
        QVERIFY(!child(m_main, "primary")->isEnabled());
        m_engine->answer(stop, stopped);
        QTRY_VERIFY(child(m_main, "primary")->isEnabled());
    }

    void deletionAsksFirstAndKeepsItsTarget()
    {
        m_engine->putSandbox("shop");
        m_engine->putSandbox("other");
        m_window->open(Page::Sandboxes);
        QTRY_COMPARE(textOf(m_main, "sandboxName"), "shop");
        child<QAction>(m_main, "delete")->trigger();
        m_engine->putSandbox("shop", {{"state", "removed"}});
        QTRY_COMPARE(textOf(m_main, "sandboxName"), "other");
        QVERIFY(m_engine->calls("sandbox.remove").isEmpty());
        click(m_main, "proceed");
        QCOMPARE(lastCall("sandbox.remove").params["sandbox"], "id-shop");
    }

    void createShowsProgressAndErrorsAndLosesNothing()
    {
        m_engine->hold("sandbox.create");
        const QPointer dialog = openCreateDialog(" /tmp/ ");
        child<QLineEdit>(dialog, "command")->setText("-p 'fix the \"cart\"' a\\ b \"\"");
        child<QLineEdit>(dialog, "name")->setText("shop");
        click(dialog, "submit");
        const ScriptedEngine::Call first = lastCall("sandbox.create");
        QCOMPARE(first.params["workspace"], "/tmp");
        QCOMPARE(first.params["agent"], "claude");
        QCOMPARE(first.params["command"].toArray(),
                 (QJsonArray{"-p", "fix the \"cart\"", "a b", ""}));
        QVERIFY(first.params["detach"].toBool() && first.params["terminal"].isObject());
        m_engine->reportProgress(first, "Installing Claude Code");
        QTRY_COMPARE(textOf(dialog, "step"), "Installing Claude Code");
        m_engine->refuse(first, "there is no image; run `cordon image build`");
        QTRY_VERIFY(textOf(dialog, "createError").contains("cordon image build"));

        click(dialog, "submit");
        QCOMPARE(lastCall("sandbox.create").params, first.params);
        m_engine->putSandbox("earlier");
        m_engine->answer(lastCall("sandbox.create"), m_engine->putSandbox("shop"));
        QTRY_VERIFY(dialog.isNull());
        QCOMPARE(textOf(m_main, "sandboxName"), "shop");
        QTRY_COMPARE(lastCall("session.attach").params["sandbox"], "id-shop");
    }

    void createRefuses_data()
    {
        QTest::addColumn<QString>("field");
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("error");
        QTest::newRow("no folder") << "folder" << "" << "full path";
        QTest::newRow("relative folder") << "folder" << "." << "full path";
        QTest::newRow("missing folder") << "folder" << "/no/such" << "no folder at /no/such";
        QTest::newRow("open quote") << "command" << "-p 'oops" << "quote";
        QTest::newRow("name in use") << "name" << "shop" << "shop exists";
    }

    void createRefuses()
    {
        QFETCH(QString, field);
        QFETCH(QString, typed);
        QFETCH(QString, error);
        CreateDialog* dialog = openCreateDialog("/tmp");
        m_engine->putSandbox("shop");
        m_window->settle();
        child<QLineEdit>(dialog, field)->setText(typed);
        click(dialog, "submit");
        QVERIFY(textOf(dialog, "createError").contains(error));
        QCOMPARE(dialog->focusWidget()->objectName(), field);
        QVERIFY(lastCall("sandbox.create").method.isEmpty());
    }

    void cancellingTakesTheSandboxBack()
    {
        m_engine->hold("sandbox.create");
        const QPointer dialog = openCreateDialog("/tmp");
        click(dialog, "submit");
        const ScriptedEngine::Call create = lastCall("sandbox.create");
        click(dialog, "cancel");
        QTRY_VERIFY(dialog.isNull());
        const QString name = create.params["name"].toString();
        m_engine->answer(create, m_engine->putSandbox(name));
        QTRY_COMPARE(m_engine->calls("sandbox.remove").size(), 1);
        QCOMPARE(lastCall("sandbox.remove").params["sandbox"], "id-" + name);
    }

    void choosingARequestOpensItsPopup()
    {
        m_engine->putApproval("a");
        m_engine->putApproval("b");
        QCOMPARE(awaitPopup()->request().id, "a");
        m_window->open(Page::Approvals);
        auto* list = child<QListView>(m_main, "approvals");
        QTRY_COMPARE(list->model()->rowCount(), 2);
        list->setCurrentIndex(list->model()->index(1, 0));
        QTest::keyClick(list, Qt::Key_Return);
        QCOMPARE(awaitPopup()->request().id, "b");
        QVERIFY(lastCall("approval.deny").method.isEmpty());
    }

    void violationsAreGroupedAndTheGuestsWordKeptApart()
    {
        m_window->open(Page::Violations);
        const QJsonObject refused = violation("file_write", "it is read-only");
        m_engine->record("shop", "file.write", "/mnt/a", refused);
        m_engine->record("shop", "file.write", "/mnt/a",
                         violation("file_write", "", {{"reported_by", "guest"}}));
        m_engine->record("shop", "file.write", "/mnt/a", refused);
        m_window->settle();
        const QStringList rows = rowsOf(m_main, "violations");
        QCOMPARE(rows.size(), 2);
        QVERIFY(rows[0].contains("2 times") && !rows[0].contains("guest"));
        QVERIFY(rows[1].contains("reported by the guest"));
        QTRY_COMPARE(textOf(m_main, "file_write"), "3");

        m_engine->stop();
        QTRY_VERIFY(!m_window->link.isUp());
        m_engine->start();
        m_window->awaitEngine();
        QCOMPARE(rowsOf(m_main, "violations"), rows);
    }

    void violationGroupsAreBounded()
    {
        for (int host = 0; host < EngineState::maxViolationGroups + 20; ++host)
            m_engine->record("shop", "network.connect", QString::number(host),
                             violation("egress", ""));
        m_window->settle();
        QCOMPARE(m_window->state.violations().rowCount(), EngineState::maxViolationGroups);
        QTRY_COMPARE(child(m_main, "blockedFigure")->accessibleName(), "Blocked: 500+");
    }

    void theTimelineIsBoundedAndPagesWithoutGaps()
    {
        m_window->open(Page::Timeline);
        EventModel* model = timeline();
        recordWrites(EventModel::maxRows + 300);
        QTRY_COMPARE_WITH_TIMEOUT(model->events().value(0).seq, EventModel::maxRows + 300, 60'000);
        QCOMPARE(model->rowCount(), EventModel::maxRows);
        QVERIFY(isUnbroken(*model));

        auto* table = child<QTableView>(m_main, "events");
        while (model->hasOlder()) {
            const qint64 oldest = model->events().last().seq;
            table->scrollToBottom();
            await("a page", [&] { return model->events().last().seq < oldest; });
        }
        recordWrites(1);
        m_window->settle();
        QCOMPARE(model->events().last().seq, 1);
        QCOMPARE(model->rowCount(), EventModel::maxRows);
        QVERIFY(isUnbroken(*model));
        click(m_main, "newest");
        QTRY_COMPARE(model->events().value(0).seq, EventModel::maxRows + 301);
    }

    void newEventsDoNotMoveWhatIsBeingRead()
    {
        m_window->open(Page::Timeline);
        auto* table = child<QTableView>(m_main, "events");
        recordWrites(100);
        QTRY_VERIFY(table->verticalScrollBar()->maximum() > 50);
        table->verticalScrollBar()->setValue(30);
        const qint64 top = timeline()->events().at(table->rowAt(0)).seq;
        recordWrites(100);
        QTRY_COMPARE(timeline()->rowCount(), 200);
        QCOMPARE(timeline()->events().at(table->rowAt(0)).seq, top);
    }

    void theFilterNarrowsTheTableAndTheExport()
    {
        m_engine->putSandbox("idle");
        m_engine->record("gone", "file.write", "b.txt");
        recordWrites(2);
        m_window->open(Page::Timeline);
        QTRY_COMPARE(timeline()->rowCount(), 3);
        auto* filter = child<QComboBox>(m_main, "filter");
        filter->setCurrentText("idle");
        QTRY_VERIFY(visibleText(m_main).contains("No results for this filter."));
        click(m_main, "clearFilter");
        QTRY_COMPARE(timeline()->rowCount(), 3);
        filter->setCurrentText("gone");
        recordWrites(1);
        QTRY_COMPARE(timeline()->rowCount(), 1);

        const QTemporaryDir folder;
        QVERIFY(m_window->exportTo(folder.filePath("log.jsonl")).startsWith("Exported"));
        QCOMPARE(lastCall("audit.export").params,
                 (QJsonObject{{"format", "jsonl"},
                              {"output", folder.filePath("log.jsonl")},
                              {"sandbox", "gone"}}));
    }

    void guestTextIsInertEverywhere()
    {
        const QString hostile = "<img src=x>&amp;\x1b[2J\n" + QString{QChar{0x202e}};
        const QString shown = "<img src=x>&amp;\\x1b[2J\\x0a\\u202e";
        m_engine->putSandbox("shop", {{"command", QJsonArray{hostile}}, {"end_reason", hostile}});
        m_engine->record("shop", hostile, hostile,
                         violation("file_write", hostile, {{"process", hostile}}));
        m_window->open(Page::Timeline);
        QTRY_COMPARE(timeline()->rowCount(), 1);
        child<QTableView>(m_main, "events")->selectRow(0);
        // The action, the target and the process.
        QCOMPARE(visibleText(m_main).count(shown), 3);
        for (const QModelIndex& cell :
             {timeline()->index(0, EventModel::TargetColumn), m_window->state.violations().index(0),
              m_window->state.sandboxes().index(0)}) {
            const QString tip = cell.data(Qt::ToolTipRole).toString();
            QVERIFY(Qt::mightBeRichText(tip));
            QVERIFY(QTextDocumentFragment::fromHtml(tip).toPlainText().contains(shown));
        }
        for (const QLabel* label : m_main->findChildren<QLabel*>()) {
            QCOMPARE(label->textFormat(), Qt::PlainText);
            QVERIFY(!label->text().contains(QChar{0x1b}) && !label->text().contains(QChar{0x202e}));
        }
    }

    void staleDataStaysMarkedUntilTheEngineIsBack()
    {
        m_engine->putSandbox("shop");
        m_window->open(Page::Sandboxes);
        QTRY_COMPARE(textOf(m_main, "state"), "Running");
        m_engine->stop();
        QTRY_VERIFY(textOf(m_main, "stale").startsWith("The engine is not running."));
        QCOMPARE(textOf(m_main, "sandboxName"), "shop");
        QVERIFY(!child(m_main, "primary")->isEnabled());
        QVERIFY(child(m_main, "restartEngine")->isVisible());

        m_engine->putSandbox("shop", {{"state", "stopped"}});
        recordWrites(1);
        m_engine->start();
        QTRY_COMPARE(textOf(m_main, "state"), "Stopped");
        QCOMPARE(textOf(m_main, "stale"), "");
        QTRY_COMPARE(timeline()->rowCount(), 1);
    }

    void anEngineThatCannotStartSaysWhyAndCanBeTriedAgain()
    {
        m_window.reset();
        m_engine->stop();
        int attempts = 0;
        const auto start = [&] {
            if (++attempts == 1)
                throw std::runtime_error{"the disk is full"};
            QMetaObject::invokeMethod(
                m_engine.get(), [this] { m_engine->start(); }, Qt::BlockingQueuedConnection);
        };
        Window window{m_engine->socketPath(), {.starter = start}};
        QTRY_VERIFY(
            visibleText(&window.main).contains("The engine is not running. The disk is full."));
        click(&window.main, "startEngine");
        QTRY_COMPARE(textOf(&window.main, "engineStatus"), "Engine running");
    }
};

CORDON_GUI_TEST_MAIN(PagesTest)
#include "PagesTest.moc"
