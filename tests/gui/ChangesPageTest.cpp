#include "tests/gui/Input.h"
#include "tests/gui/RealWindow.h"

#include <QPlainTextEdit>
#include <QTest>

using namespace cordon;
using namespace cordon::test;

namespace {

/// The page after a run of this script.
struct Changes {
    explicit Changes(const QString& script, const QStringList& options = {})
    {
        const Outcome ran = engine.run(QStringList{"run", "--name", "shop", "--tier", "container"}
                                       + options + QStringList{"--", "bash", "-c", script});
        if (ran.status != 0)
            throw std::runtime_error{ran.all().toStdString()};
        window.open(Page::Changes);
    }

    void expectOutcome(const QString& start) const
    {
        const auto said = [this] { return textOf(main, "changesOutcome"); };
        if (!QTest::qWaitFor([&] { return said().startsWith(start); }, 60'000))
            throw std::runtime_error{"the page says: " + said().toStdString()};
    }

    [[nodiscard]] bool has(const QString& file) const
    {
        return QFile::exists(engine.workspace(file));
    }

    TestEngine engine;
    RealWindow window{engine};
    QWidget* main = &window.main;
};

} // namespace

class ChangesPageTest final : public QObject {
    Q_OBJECT
private slots:
    void showsADiffAndUndoesOneFile()
    {
        const Changes page{"echo 'Open daily.' >> README.md; mkdir src; echo 1 > src/price.c"};
        awaitLine(page.main, "changeTree", "price.c | New");
        select(page.main, "changeTree", "README.md | Changed");
        QTRY_VERIFY(child<QPlainTextEdit>(page.main)->toPlainText().contains("\n+Open daily."));

        click(page.main, "changeOne");
        page.expectOutcome("Put back 1 path.");
        QCOMPARE(readFile(page.engine.workspace("README.md")), "# Shop\n");
        QVERIFY(page.has("src/price.c"));
        QTRY_VERIFY(linesOf(page.main, "changeTree").filter("README.md").isEmpty());
        QVERIFY(!child(page.main, "changeOne")->isEnabled());

        trigger(page.main, "redo");
        awaitLine(page.main, "changeTree", "README.md | Changed");
        QCOMPARE(readFile(page.engine.workspace("README.md")), "# Shop\nOpen daily.\n");
    }

    void goesBackToAMoment()
    {
        Changes page{"true"};
        QCOMPARE(page.engine.startSandbox("cart", {"--tier", "container"}).status, 0);
        const auto writing = page.engine.startShell(
            "cart", "for name in one two three; do echo 1 > $name; read -r; done");
        for (const char* name : {"one", "two", "three"}) {
            await(name, [&] { return page.has(name); });
            // Another's event comes between each two of its own.
            QCOMPARE(page.engine.run({"secret", "set", "TOKEN"}, "dummy-0123456789").status, 0);
            writing->write("\n");
        }
        QCOMPARE(finish(*writing).status, 0);
        QCOMPARE(page.engine.run({"pause", "cart"}).status, 0);
        choose(page.main, "runs", "cart");
        awaitLine(page.main, "changeTree", "three");
        trigger(page.main, "undoTo");
        awaitLine(page.main, "moments", "two");
        QCOMPARE(submit(page.main), "Select a change.");
        select(page.main, "moments", "two");
        QCOMPARE(submit(page.main), "");
        page.expectOutcome("Put back 2 paths.");
        QVERIFY(page.has("one") && !page.has("two") && !page.has("three"));
    }

    void leavesAloneWhatTheUserEditedSince()
    {
        const Changes page{"echo theirs > README.md; echo 1 > new"};
        writeFile(page.engine.workspace("README.md"), "mine\n");
        awaitLine(page.main, "changeTree", "new");
        trigger(page.main, "undoAll");
        page.expectOutcome("Put back 1 path. Left 1 alone:\nREADME.md");
        QCOMPARE(readFile(page.engine.workspace("README.md")), "mine\n");
        QVERIFY(!page.has("new"));
    }

    void appliesPartOfAReviewedRunAndDiscardsTheRest()
    {
        const Changes page{"echo 1 > wanted; echo 2 > unwanted", {"--review"}};
        select(page.main, "changeTree", "unwanted | New");
        QTest::keyClick(child<QWidget>(page.main, "changeTree"), Qt::Key_Down);
        QCOMPARE(textOf(page.main, "changePath"), "wanted");
        QCOMPARE(textOf(page.main, "changeCounts"), "2 changes to review");
        QVERIFY(!page.has("wanted"));
        click(page.main, "changeOne");
        page.expectOutcome("Applied 1 change.");

        click(page.main, "discard");
        QCOMPARE(submit(page.main), "");
        page.expectOutcome("The changes are discarded.");
        QVERIFY(page.has("wanted") && !page.has("unwanted"));
    }

    void namesThatAreSpelledAlikeAreBothShown()
    {
        const Changes page{R"(echo first > $'a\xff'; echo second > 'a\xff')", {"--review"}};
        QVERIFY(awaitText(page.main, "changeWarning").contains("More than one"));
        const QString diff = child<QPlainTextEdit>(page.main)->toPlainText();
        QVERIFY2(diff.contains("+first") && diff.contains("+second"), qPrintable(diff));
    }

    void aRunningSandboxIsPausedAndShownAgainBeforeAnApply()
    {
        TestEngine engine;
        RealWindow window{engine};
        QCOMPARE(engine.startSandbox("shop", {"--tier", "container", "--review"}).status, 0);
        window.open(Page::Sandboxes);
        select(&window.main, "sandboxes", "shop");
        window.open(ui::SandboxTab::Changes);
        QTRY_VERIFY(visibleText(&window.main).contains("No file differs"));
        engine.shell("shop", "echo 1 > new");
        awaitLine(&window.main, "changeTree", "new | New");

        click(&window.main, "applyAll");
        engine.shell("shop", "echo 2 > new");
        QCOMPARE(submit(&window.main), "");
        QTRY_VERIFY(child<QPlainTextEdit>(&window.main)->toPlainText().endsWith("+2"));
        QCOMPARE(textOf(&window.main, "state"), "Paused");
        QVERIFY(!QFile::exists(engine.workspace("new")));

        click(&window.main, "applyAll");
        QTRY_COMPARE(textOf(&window.main, "changesOutcome"), "Applied 1 change.");
        QCOMPARE(readFile(engine.workspace("new")), "2\n");
    }
};

CORDON_GUI_TEST_MAIN(ChangesPageTest)
#include "ChangesPageTest.moc"
