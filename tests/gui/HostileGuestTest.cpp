#include "tests/gui/Input.h"
#include "tests/gui/RealWindow.h"
#include "tests/support/TestServer.h"

#include <QLabel>
#include <QTest>

using namespace cordon;
using namespace cordon::test;

namespace {

bool isInert(const QString& text)
{
    return !text.contains('\x1b') && !text.contains(QChar{0x202e});
}

} // namespace

class HostileGuestTest final : public QObject {
    Q_OBJECT
private slots:
    void itsWordsStayTextInTheWindowTheCommandsAndEachExport()
    {
        TestEngine engine;
        RealWindow window{engine};
        const QWidget* main = &window.main;
        const QString script = R"(name=$'=cmd()<img src=x>\e[8m\xe2\x80\xae'; echo 1 > "$name";)"
                               R"(echo 1 2>&- > ".git/hooks/$name"; /bin/true "$name")";
        const Outcome ran = engine.run(
            {"run", "--name", "shop", "--tier", "container", "--", "bash", "-c", script});
        QVERIFY2(ran.status == 0 && isInert(ran.err), ran.all());

        const QString shown = R"(=cmd()<img src=x>\x1b[8m\u202e)";
        for (const auto& [page, view] : {std::pair{Page::Violations, "violations"},
                                         {Page::Timeline, "events"},
                                         {Page::Changes, "changeTree"}}) {
            window.open(page);
            select(main, view, shown);
            window.settle();
            QVERIFY(visibleText(main).contains(shown));
            QVERIFY(isInert(visibleText(main) + linesOf(main, view).join(' ')));
        }
        for (const QLabel* label : main->findChildren<QLabel*>())
            QVERIFY2(!label->text().contains("<img") || label->textFormat() == Qt::PlainText,
                     qPrintable(label->text()));

        for (const QStringList& command : {QStringList{"audit", "list"}, {"changes", "shop"}}) {
            const Outcome printed = engine.run(command);
            QVERIFY2(printed.out.contains("=cmd()") && isInert(printed.out), printed.all());
        }
        for (const QString format : {"jsonl", "csv", "ocsf", "cef", "html", "pdf"}) {
            const QString file = engine.path("export." + format);
            QVERIFY(window.exportTo(file).contains(file));
            const QString text =
                format == "pdf" ? engine.runProgram("pdftotext", {file, "-"}).out : readFile(file);
            QVERIFY2(text.contains("cmd()") && isInert(text), qPrintable(format));
            QVERIFY(format != "html" || !text.contains("<img src=x"));
            QVERIFY(format != "csv" || (!text.contains(",=") && !text.contains(",\"=")));
        }
    }

    void thousandsOfRequestsLeaveAnotherSandboxAnswerable()
    {
        TestEngine engine;
        const TestServer server;
        RealWindow window{engine};
        const QString policy = engine.policy("limits.approval_timeout = '5m'\n[network.routes]\n"
                                             + server.route("prices.test"));
        for (const char* name : {"noisy", "shop"})
            QCOMPARE(engine.startSandbox(name, {"--tier", "container", "--policy", policy}).status,
                     0);
        const auto flood = engine.startShell(
            "noisy", "curl -sZ --parallel-immediate --parallel-max 100 'http://h[1-3000].test'");
        awaitPopup();
        qsizetype longest = 0;
        connect(&window.state, &ui::EngineState::approvalsChanged, this,
                [&] { longest = std::max(longest, window.state.approvals().records().size()); });
        await("the flood", [&] { return engine.events("noisy", "network.connect").size() > 500; });

        const auto fetch = engine.startShell("shop", "curl -fsS http://prices.test");
        window.open(Page::Approvals);
        select(&window.main, "approvals", "prices.test");
        QTRY_COMPARE(textOf(awaitPopup(), "question"), "shop wants to connect to prices.test:80.");
        clickAllow(awaitPopup());
        QCOMPARE(finish(*fetch).out, "hello from the host\n");
        QVERIFY2(longest <= 17, qPrintable(QString::number(longest)));
        QCOMPARE(engine.run({"rm", "noisy"}).status, 0);
        finish(*flood);
    }
};

CORDON_GUI_TEST_MAIN(HostileGuestTest)
#include "HostileGuestTest.moc"
