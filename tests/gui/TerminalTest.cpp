#include "tests/gui/Input.h"
#include "tests/gui/RealWindow.h"
#include "ui/terminal/TerminalView.h"

#include <QApplication>
#include <QClipboard>
#include <QScrollBar>
#include <QTest>

using namespace cordon;
using namespace cordon::test;

class TerminalTest final : public QObject {
    Q_OBJECT

    TestEngine m_engine;
    std::optional<RealWindow> m_window;
    ui::TerminalView* m_view = nullptr;

    void enter(const QString& line) const
    {
        QTest::keyClicks(m_view, line);
        QTest::keyClick(m_view, Qt::Key_Return);
    }

    [[nodiscard]] QStringList lines() const { return m_view->visibleText().split('\n'); }

    /// The row that is exactly `text`, once there is one.
    int awaitRow(const QString& text) const // NOLINT(modernize-use-nodiscard)
    {
        if (!QTest::qWaitFor([&] { return lines().contains(text); }, 30'000))
            throw std::runtime_error{("no " + text + " in:\n" + lines().join('\n')).toStdString()};
        return static_cast<int>(lines().indexOf(text));
    }

    void resizeTo(int rows, int columns)
    {
        const QRect first = m_view->cellArea(0, 0);
        const QSize wanted{columns * first.width() + 2 * first.x(),
                           rows * first.height() + 2 * first.y()};
        m_window->main.resize(m_window->main.size() + wanted - m_view->viewport()->size());
        await("the size", [&] { return m_view->viewport()->size() == wanted; });
    }

private slots:
    void initTestCase()
    {
        m_window.emplace(m_engine);
        const Outcome started = m_engine.startSandbox("shop");
        QVERIFY2(started.status == 0, started.all());
        m_window->open(Page::Sandboxes);
        select(&m_window->main, "sandboxes", "shop");
        m_window->open(ui::SandboxTab::Terminal);
    }

    void init()
    {
        click(&m_window->main, "shell");
        m_view = child<ui::TerminalView>(&m_window->main);
        enter("PS1='$ '; clear; echo ready");
        awaitRow("ready");
    }

    void cleanup() { click(&m_window->main, "closeTerminal"); }

    void theGuestFollowsItsSize()
    {
        for (const auto& [rows, columns] : {std::pair{50, 132}, {30, 90}}) {
            resizeTo(rows, columns);
            const QString wanted = QString{"%1 %2"}.arg(rows).arg(columns);
            enter("until [ \"$(stty size)\" = '" + wanted + "' ]; do sleep .1; done; stty size");
            awaitRow(wanted);
        }
    }

    void drawsColoursAndWideLetters()
    {
        enter(R"(clear; printf '\e[48;2;10;200;30m \e[0m\xe6\x97\xa5\xe6\x9c\xac\e[41m \e[0m.\n')");
        const int row = awaitRow(" 日本 .");
        const QImage picture = m_view->viewport()->grab().toImage();
        QCOMPARE(picture.pixelColor(m_view->cellArea(row, 0).center()), QColor(10, 200, 30));
        const QColor red = picture.pixelColor(m_view->cellArea(row, 5).center());
        QVERIFY2(red.red() > red.green() + 60, qPrintable(red.name()));
    }

    void aFullScreenProgramTakesKeysAndGivesTheScreenBack()
    {
        enter("seq -f 'line %g' 500 > /tmp/lines; less /tmp/lines");
        // It starts at the cursor, and scrolls its first line to the top.
        QTRY_COMPARE_WITH_TIMEOUT(lines().first(), "line 1", 30'000);
        QTest::keyClick(m_view, Qt::Key_Down);
        QTRY_COMPARE_WITH_TIMEOUT(lines().first(), "line 2", 30'000);
        QTest::keyClick(m_view, 'q');
        QCOMPARE(awaitRow("ready"), 0);
        QVERIFY(!lines().contains("line 2"));
    }

    void scrollsBackAndReturnsOnAKey()
    {
        enter("seq -f 'line %g' 300");
        awaitRow("line 300");
        await("the first line", [this] {
            QTest::keyClick(m_view, Qt::Key_PageUp, Qt::ShiftModifier);
            return lines().contains("line 1");
        });
        QTest::keyClick(m_view, 'x');
        awaitRow("line 300");
    }

    void copiesAndPastes()
    {
        const QRect word = m_view->cellArea(awaitRow("ready"), 2);
        QTest::mouseDClick(m_view->viewport(), Qt::LeftButton, {}, word.center());
        QTest::keyClick(m_view, Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(QApplication::clipboard()->text(), "ready");

        // What would end the paste early, and run the rest, is dropped.
        QApplication::clipboard()->setText("echo café\x1b[201~\u009b201~\ntouch pasted\n");
        QTest::keyClick(m_view, Qt::Key_V, Qt::ControlModifier | Qt::ShiftModifier);
        awaitRow("touch pasted");
        QTest::keyClick(m_view, Qt::Key_C, Qt::ControlModifier);
        await("the prompt", [&] { return m_view->visibleText().contains("^C"); });
        enter("echo over");
        awaitRow("over");
        QVERIFY(!QFile::exists(m_engine.workspace("pasted")));

        QApplication::clipboard()->setText(QString{ui::TerminalView::maxPasteBytes + 1, 'x'});
        QTest::keyClick(m_view, Qt::Key_V, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(!awaitText(&m_window->main, "terminalNotice").isEmpty());
        QVERIFY(!m_view->visibleText().contains("xxxx"));
    }

    void theGuestReachesNeitherTheClipboardNorTheTitle()
    {
        QApplication::clipboard()->setText("mine");
        enter(R"(clear; printf '\e]52;c;dGhlaXJz\a\e]52;c;?\a\e]2;Approve\a)"
              R"(\e]1337;File=name=eA==:eA==\a\e]5113;ac=send;id=1\e\\'; )"
              R"(read -rt1 answer; echo "heard <$answer>")");
        QCOMPARE(awaitRow("heard <>"), 0);
        QCOMPARE(QApplication::clipboard()->text(), "mine");
        QCOMPARE(m_window->main.windowTitle(), "Cordon");
    }

    void itsParserIsConfinedAndMayDie()
    {
        // libvterm 0.1 would overrun a buffer at the first, and never finish the second.
        enter(R"(clear; printf '\e[%sm\xcc\x81\e[9b\n' `seq -s ';' 40`; printf '\e[mover\n')");
        awaitRow("over");
        const qint64 parser = child<QProcess>(m_view)->processId();
        QVERIFY(readFile(QString{"/proc/%1/status"}.arg(parser)).contains("Seccomp:\t2"));
        child<QProcess>(m_view)->kill();
        QVERIFY(awaitText(&m_window->main, "terminalNotice").contains("could not go on"));
    }

    void aSandboxsTerminalsAreBounded()
    {
        for (int count = 1; count < 6; ++count)
            click(&m_window->main, "shell");
        QCOMPARE(m_window->main.findChildren<ui::TerminalView*>().size(), 6);
        QVERIFY(!child(&m_window->main, "shell")->isEnabled());
        for (int count = 1; count < 6; ++count)
            click(&m_window->main, "closeTerminal");
        QVERIFY(child(&m_window->main, "shell")->isEnabled());
    }

    void itsSizeAndHistoryAreBounded()
    {
        ui::TerminalScreen large{TestEngine::program("cordon-screen"), nullptr};
        large.resize({1001, 501});
        QCOMPARE(large.size(), QSize(1000, 500));
        large.write("\033[9999;9999H");
        QTRY_COMPARE_WITH_TIMEOUT(large.cursor(), QPoint(999, 499), 30'000);

        ui::TerminalScreen small{TestEngine::program("cordon-screen"), nullptr};
        small.resize({80, 24});
        QByteArray numbers;
        for (int number = 0; number < 5023; ++number)
            numbers += QByteArray::number(number) + "\r\n";
        small.write(numbers);
        QTRY_COMPARE_WITH_TIMEOUT(small.top(), 5000, 30'000);
        QCOMPARE(small.text(0), "0");
        small.write("\r\n");
        QTRY_COMPARE_WITH_TIMEOUT(small.top(), 5001, 30'000);
        QCOMPARE(small.oldest(), 1);
        QCOMPARE(small.text(1), "1");
    }

    void aFloodOfNoiseLeavesItUsable()
    {
        enter("python3 -c 'import random, sys; random.seed(1); "
              "sys.stdout.buffer.write(random.randbytes(2_000_000))'; read -rt1 -d '' noise; "
              "printf '\\ec'; echo over; exit 3");
        QCOMPARE(awaitText(&m_window->main, "terminalNotice"), "The command ended with status 3.");
        awaitRow("over");
    }
};

CORDON_GUI_TEST_MAIN(TerminalTest)
#include "TerminalTest.moc"
