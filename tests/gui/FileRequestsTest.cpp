#include "tests/gui/Harness.h"
#include "tests/gui/ScriptedEngine.h"
#include "ui/models/EventModel.h"
#include "ui/widgets/DiffView.h"

#include <QScrollBar>
#include <QTableView>
#include <QTest>
#include <QTextBlock>

#include <memory>

using namespace cordon::test;
using namespace cordon::ui;

namespace {

QString hunk(const QString& lines)
{
    return "diff a/x b/x\n--- a/x\n+++ b/x\n@@ -7,2 +9,2 @@\n" + lines;
}

} // namespace

class FileRequestsTest final : public QObject {
    Q_OBJECT

    std::unique_ptr<ScriptedEngine> m_engine;
    std::unique_ptr<Window> m_window;

    DiffView* askToWrite(const QString& diff, const QString& paths = "/shop/x")
    {
        m_engine->putApproval("a", aboutFiles("file.write", paths, "it is guarded", diff));
        auto* view = child<DiffView>(awaitPopup());
        await("the diff", [view] { return !view->document()->isEmpty(); });
        m_window->settle();
        return view;
    }

private slots:
    void init()
    {
        xdotool({"mousemove", "0", "1600"});
        m_engine = std::make_unique<ScriptedEngine>();
        m_window = std::make_unique<Window>(m_engine->socketPath());
        m_window->awaitEngine();
    }

    void cleanup()
    {
        m_window.reset();
        m_engine.reset();
    }

    void eachRequestIsASentenceAndOffersNoRule_data()
    {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("question");
        QTest::newRow("file.write") << "/shop/a, b/.envrc" << "shop wants to change .envrc.";
        QTest::newRow("file.keep")
            << "/homes/.bashrc" << "shop wants to keep its change to .bashrc for later runs.";
        QTest::newRow("file.delete") << "/shop/%1.txt" << "shop wants to delete %1.txt.";
        QTest::newRow("file.chmod")
            << "/shop/run" << "shop wants to change the permissions of run.";
        QTest::newRow("file.delete_many")
            << "/home/site/" << "shop is deleting or overwriting many files in the folder site.";
        QTest::newRow("file.delete_history")
            << "/shop/.git/objects/4b/82"
            << "shop wants to delete a part of the repository’s history.";
        QTest::newRow("file.newer") << "/shop/x" << "shop needs your approval for /shop/x.";
    }

    void eachRequestIsASentenceAndOffersNoRule()
    {
        QFETCH(QString, target);
        QFETCH(QString, question);
        m_engine->putApproval("a", aboutFiles(QTest::currentDataTag(), target, "100 are gone"));
        const ApprovalPopup* asking = awaitPopup();
        QCOMPARE(textOf(asking, "question"), question);
        QVERIFY(visibleText(asking).contains('\n' + target + '\n'));
        QVERIFY(visibleText(asking).contains("100 are gone."));
        QVERIFY(!child<QWidget>(asking, "once")->isVisible());
        QTRY_VERIFY(rowsOf(&m_window->main, "approvals").value(0).startsWith(question));
    }

    void contentCannotPassForAHeader()
    {
        const QString diff =
            hunk("--- a/y\n+++ b/y\n same\n+@@ -1 +1 @@\n\\ No newline\n") + hunk("+diff a/z b/z");
        const DiffView* view = askToWrite(diff);
        QCOMPARE(view->toPlainText(), diff);
        QCOMPARE(textOf(popup(), "added"), "3 lines added");
        QCOMPARE(textOf(popup(), "removed"), "1 line removed");
        QCOMPARE(textOf(popup(), "hidden") + textOf(popup(), "unread"), "");
        QList<int> numbers;
        for (const Diff::Line& line : view->diff().lines)
            numbers.append(line.number);
        QCOMPARE(numbers, (QList{0, 0, 0, 0, 7, 9, 10, 11, 0, 0, 0, 0, 0, 9}));
    }

    void whatCannotBeSeenIsSpelledOut_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("shown");
        QTest::addColumn<int>("hidden");
        QTest::newRow("tab and markup") << "+\t<b>é</b>" << "+\t<b>é</b>" << 0;
        QTest::newRow("emoji") << "+\u26a0\ufe0f" << "+\u26a0\ufe0f" << 0;
        QTest::newRow("CRLF") << "+a\r" << "+a\\x0d" << 0;
        QTest::newRow("controls") << "+a\r-\x1b[2K" + QString{QChar{0}} << "+a\\x0d-\\x1b[2K\\x00"
                                  << 3;
        QTest::newRow("direction") << "+a" + QString{QChar{0x202e}} << "+a\\u202e" << 1;
        QTest::newRow("paragraph") << "+a\u2029-b" << "+a\\u2029-b" << 1;
        QTest::newRow("tags") << "+a\U000e0041\ufe0f" << "+a\\u{e0041}\\ufe0f" << 2;
    }

    void whatCannotBeSeenIsSpelledOut()
    {
        QFETCH(QString, line);
        QFETCH(QString, shown);
        QFETCH(int, hidden);
        QCOMPARE(askToWrite(hunk(line + '\n'))->toPlainText(), hunk(shown));
        QCOMPARE(textOf(popup(), "hidden").section(' ', 0, 0).toInt(), hidden);
    }

    void theLargestDiffIsWholeAndItsEndWithinReach_data()
    {
        QTest::addColumn<QString>("unit");
        QTest::newRow("short lines") << "+\n";
        QTest::newRow("one line") << "+";
    }

    void theLargestDiffIsWholeAndItsEndWithinReach()
    {
        QFETCH(QString, unit);
        const QString diff = hunk(unit.repeated((255 << 10) / unit.size()) + "+the end");
        DiffView* view = askToWrite(diff);
        QVERIFY(view->toPlainText().remove('\n') == QString{diff}.remove('\n'));
        QCOMPARE(view->horizontalScrollBar()->maximum(), 0);
        QCOMPARE(textOf(popup(), "unread"), "Scroll for the rest");
        QCOMPARE_LT(popup()->height(), 900);

        const auto showsTheEnd = [view] {
            QTest::keyClick(view, Qt::Key_End);
            QTextCursor end{view->document()};
            end.movePosition(QTextCursor::End);
            return view->viewport()->rect().contains(view->cursorRect(end));
        };
        QTRY_VERIFY(showsTheEnd());
        QCOMPARE(textOf(popup(), "unread"), "");
    }

    void theColoursFollowTheScheme()
    {
        const DiffView* view = askToWrite(hunk("-old\n+new"));
        for (const Scheme scheme : {Scheme::Dark, Scheme::Light}) {
            applyScheme(scheme);
            const QTextBlock added = view->document()->lastBlock();
            const auto inkOf = [](const QTextBlock& block) {
                return block.layout()->formats().value(0).format.foreground().color();
            };
            QTRY_COMPARE(inkOf(added), color(Token::Ok, scheme));
            QCOMPARE(inkOf(added.previous()), color(Token::Danger, scheme));
        }
    }

    void manyPathsScrollAndEscapeInTheDiffDenies()
    {
        QStringList paths;
        for (int file = 0; file < 100; ++file)
            paths.append(QString{"/shop/.claude/commands/%1.md"}.arg(file));
        paths.append("and 20 more");
        DiffView* view = askToWrite(hunk("+new"), paths.join(", "));
        QCOMPARE(textOf(popup(), "question"), "shop wants to change 120 files.");
        QCOMPARE(child<QPlainTextEdit>(popup(), "targets")->toPlainText(), paths.join('\n'));
        QCOMPARE_LT(popup()->height(), 600);
        QTest::keyClick(view, Qt::Key_Escape);
        QTRY_COMPARE(m_engine->calls("approval.deny").size(), 1);
    }

    void theTimelineWordsTheEventsOfFiles()
    {
        m_window->open(Page::Timeline);
        m_engine->record("shop", "config.outside_change", "CLAUDE.md");
        m_engine->record("shop", "file.rename", "src/new",
                         {{"input_params", QJsonObject{{"from", "src/old\n"}}}});
        auto* table = child<QTableView>(child<QWidget>(&m_window->main, "timeline"), "events");
        QTRY_COMPARE(table->model()->rowCount(), 2);
        QCOMPARE(table->model()->index(0, EventModel::TargetColumn).data(), "src/old\\x0a → new");
        table->selectRow(1);
        QVERIFY(visibleText(&m_window->main).contains("not through the sandbox"));
    }
};

CORDON_GUI_TEST_MAIN(FileRequestsTest)
#include "FileRequestsTest.moc"
