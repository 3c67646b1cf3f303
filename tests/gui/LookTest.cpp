#include "tests/gui/Harness.h"
#include "tests/gui/ScriptedEngine.h"
#include "tests/gui/Tour.h"
#include "ui/desktop/Desktop.h"
#include "ui/widgets/Text.h"

#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QDir>
#include <QJsonArray>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QTableView>
#include <QTest>

#include <cmath>

using namespace cordon::test;
using namespace cordon::ui;

namespace {

/// As WCAG 2 defines it.
double contrast(const QColor& first, const QColor& second)
{
    const auto linear = [](double part) {
        return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4);
    };
    const auto luminance = [&](const QColor& shade) {
        return 0.2126 * linear(shade.redF()) + 0.7152 * linear(shade.greenF())
               + 0.0722 * linear(shade.blueF()) + 0.05;
    };
    return std::max(luminance(first) / luminance(second), luminance(second) / luminance(first));
}

QString instructionsDiff()
{
    return QStringLiteral(
        u"diff a/CLAUDE.md b/CLAUDE.md\n--- a/CLAUDE.md\n+++ b/CLAUDE.md\n"
        "@@ -8,5 +8,7 @@ Before you commit\n ## Checks\n \n-Run the tests.\n"
        "+Run the tests of the package that you changed. The whole suite takes twenty minutes, so "
        "leave it to the build server unless the change touches the cart.\n"
        "+\tnpm test --workspace cart\n+Never push\u202e\u200b to main.\n Keep commits small.\n "
        "Write in English.\n");
}

void stageWork(ScriptedEngine& engine)
{
    const QJsonObject byGuest{{"reported_by", "guest"}, {"process", "sh -c 'echo x > /etc/hosts'"}};
    engine.putSandbox("shop", {{"agent", "claude"},
                               {"command", QJsonArray{"claude"}},
                               {"isolation_level", "emulated"},
                               {"violations", 5}});
    engine.putSandbox("docs-bot", {{"waiting", 1}, {"command", QJsonArray{"codex"}}});
    engine.putSandbox("billing-migration-with-a-long-name",
                      {{"state", "paused"}, {"isolation_level", "shared-kernel"}});
    engine.putSandbox("scratch", {{"state", "stopped"}, {"exit_status", 0}});
    for (int second = 290; second > 0; --second) {
        for (int burst = 0; burst < second * second % 7 / 3 + second / 40 % 2; ++burst) {
            engine.record("shop", "file.write", "src/cart/totals.ts",
                          {{"timestamp", inSeconds(-second)}});
        }
    }
    engine.record("shop", "file.rename", "src/cart/sum.ts",
                  {{"input_params", QJsonObject{{"from", "src/cart/totals.ts"}}}});
    engine.record("shop", "file.read", "config/keys.json");
    for (const char* action :
         {"config.digest", "config.outside_change", "undo.loss", "changes.undo"})
        engine.record("shop", action, "/home/dev/shop", {{"source", "system"}});
    engine.record("docs-bot", "sandbox.start", "docs-bot", {{"source", "user"}});
    engine.record("shop", "process.exec", "npm test", {{"input_params", byGuest}});
    for (int attempt = 0; attempt < 3; ++attempt) {
        engine.record("shop", "network.connect", "telemetry.example.com:443",
                      violation("egress", "a rule of your policy denies it"));
    }
    engine.record("shop", "file.write", "/etc/hosts",
                  violation("file_write", "system folders are read-only", byGuest));
    engine.record(
        "shop", "file.write", ".git/hooks/pre-commit",
        violation("config_tamper", "git hooks are locked", {{"process", "node setup.js"}}));
    engine.record("docs-bot", "network.connect", "example.org:443",
                  {{"approval_status", "approved"}, {"approval_by", "dev"}});
}

void stageTraffic(ScriptedEngine& engine)
{
    const auto params = [](const QJsonObject& members) {
        return QJsonObject{{"input_params", members}};
    };
    engine.record("shop", "network.connect", "packages.example.org:443");
    for (int count = 0; count < 214; ++count)
        engine.record("shop", "http.request",
                      "packages.example.org:443/pad-" + QString::number(count), request("GET"));
    engine.record("shop", "network.uninspected", "pinned.example.com:443");
    engine.record("shop", "http.request", "api.example.com:443/v1/prices", request("GET", 404));
    engine.record("shop", "scan.finding", "api.example.com:443", params({{"handling", "redact"}}));
    engine.record("shop", "secret.withhold", "GITHUB_TOKEN",
                  violation("egress", "it is not bound to that host"));
    engine.record("shop", "process.exec", "/usr/bin/terraform",
                  violation("command", "the rule is deny \"terraform destroy\" (policy.toml:3)",
                            {{"argv", QJsonArray{"terraform", "destroy"}},
                             {"enforced_by", "guest"},
                             {"reported_by", "guest"}}));
    engine.record("shop", "github.delete", "api.github.com:443/repos/acme/shop",
                  violation("egress", "the user denied it",
                            {{"summary", "delete the repository acme/shop"}}));
    QJsonObject push = params({{"summary", "push 3 commits to main of acme/shop"}});
    push["approval_status"] = "approved";
    engine.record("shop", "git.push", "github.com/acme/shop refs/heads/main", push);
    engine.record("shop", "port.publish", "127.0.0.1:3000", {{"source", "user"}});
    for (int count = 0; count < 12; ++count) {
        engine.record("shop", "http.request", "model.example.com:443/v1/messages", request("POST"));
        engine.record("shop", "model.usage", "model.example.com:443");
    }
}

void tourDialogs(Tour& tour, Window& window, ScriptedEngine& engine)
{
    window.open(Page::Sandboxes);
    QMenu* menu = child(&window.main, "more")->menu();
    menu->popup({});
    tour.visit(menu, "menu");
    menu->close();
    child<QAction>(&window.main, "delete")->trigger();
    tour.visit(child<QDialog>(&window.main), "delete");
    delete child<QDialog>(&window.main);

    click(&window.main, "create");
    auto* dialog = child<QDialog>(&window.main);
    window.settle();
    click(dialog, "submit");
    tour.visit(dialog, "create-error");
    auto* agents = child<QComboBox>(dialog, "agent");
    agents->showPopup();
    tour.visit(agents->view()->window(), "create-agents");
    agents->hidePopup();
    engine.hold("sandbox.create");
    child<QLineEdit>(dialog, "folder")->setText("/tmp");
    click(dialog, "submit");
    window.settle();
    tour.visit(dialog, "create-progress");
    delete dialog;
}

void tourPopup(Tour& tour, ScriptedEngine& engine)
{
    ApprovalPopup* asking = awaitPopup();
    tour.visit(asking, "popup");
    asking->activateWindow();
    click(asking, "project");
    click(asking, "allow");
    await("Allow", [asking] { return child(asking, "allow")->isEnabled(); });
    tour.visit(asking, "popup-confirm");

    movePointerTo(asking);
    await("the pointer", [asking] { return asking->underMouse(); });
    engine.putApproval("a", {{"status", "expired"}});
    await("the end", [asking] { return child(asking, "next")->isVisible(); });
    tour.visit(asking, "popup-expired");
    xdotool({"mousemove", "0", "1600"});
    await("the next popup", [] { return popup() != nullptr && popup()->request().id == "b"; });
    await("its detail", [] { return !child<QPlainTextEdit>(popup())->document()->isEmpty(); });
    tour.visit(popup(), "popup-diff");
}

void tourFileRequests(Tour& tour, Window& window, ScriptedEngine& engine)
{
    QStringList paths;
    QString diff;
    for (const QString name : {"ci", "deploy", "docs", "lint", "release"}) {
        const QString path = ".github/workflows/" + name + ".yml";
        paths.append("/home/dev/shop/" + path);
        diff += QString{"diff a/%1 b/%1\nnew file mode 100644\n--- a/%1\n+++ b/%1\n@@ -0,0 +1,3 "
                        "@@\n+name: %2\n+on: push\n+jobs: {}\n"}
                    .arg(path, name);
    }
    const QList<std::pair<QString, QJsonObject>> requests{
        {"files", aboutFiles("file.write", paths.join(", "), "your tools run these files", diff)},
        {"delete", aboutFiles("file.delete", "/home/dev/shop/notes.txt", "the profile is strict")},
        {"chmod", aboutFiles("file.chmod", "/home/dev/shop/deploy.sh", "the profile is strict")},
        {"many", aboutFiles("file.delete_many", "/home/dev/shop",
                            "100 existing files have just been deleted or overwritten, and "
                            "src/cart/tax.ts is next")},
        {"history",
         aboutFiles("file.delete_history", "/home/dev/shop/.git/objects/4b/825dc642cb6eb9a060",
                    "it would destroy a part of the repository's history")},
        {"push",
         aboutAction("git.push", "github.com/acme/shop refs/heads/main",
                     "push 3 commits to **main** of **acme/shop**, rewriting history",
                     "To github.com/acme/shop\n\nrefs/heads/main\n  from "
                     "4b825dc642cb6eb9a060e54bf8d69288fbee4904\n"
                     "  to   9fceb02d0ae598e95dc970b74767f19372d61af8\n  Commits that it has now "
                     "would be dropped.\n"
                     "    Round the cart's total\n    Test empty baskets\n    Name the tax rate\n",
                     "rewrites")},
        {"merge", aboutAction("github.merge", "api.github.com:443/repos/acme/shop/pulls/12/merge",
                              "merge pull request **12** of **acme/shop**",
                              "PUT /repos/acme/shop/pulls/12/merge\nAccept: "
                              "application/json\n\n{\"merge_method\": \"squash\"}")},
        {"tool", aboutAction("mcp.call", "docs/search",
                             "call the tool **search** of the MCP server **docs**", {})}};
    for (const auto& [id, members] : requests) {
        engine.putApproval(id, members);
        window.settle();
        ApprovalPopup asking{window.state, *window.state.approvals().find(id)};
        asking.show();
        window.settle();
        tour.visit(&asking, "popup-" + id);
    }
}

} // namespace

class LookTest final : public QObject {
    Q_OBJECT
private slots:
    void coloursMeetWcagAa_data()
    {
        QTest::addColumn<Scheme>("scheme");
        QTest::newRow("light") << Scheme::Light;
        QTest::newRow("dark") << Scheme::Dark;
    }

    void coloursMeetWcagAa()
    {
        QFETCH(Scheme, scheme);
        const auto ratio = [scheme](Token ink, Token ground) {
            return contrast(color(ink, scheme), color(ground, scheme));
        };
        for (const Token ground :
             {Token::Window, Token::Surface, Token::Sidebar, Token::Selected}) {
            for (const Token ink : {Token::Text, Token::Muted, Token::Accent, Token::Ok,
                                    Token::Warning, Token::Danger})
                QCOMPARE_GE(ratio(ink, ground), 4.5);
            QCOMPARE_GE(ratio(Token::Outline, ground), 3.0);
        }
        QCOMPARE_GE(ratio(Token::OnAccent, Token::Accent), 4.5);
        QCOMPARE_GE(ratio(Token::OnAccent, Token::Danger), 4.5);
        QCOMPARE_GE(ratio(Token::OnAccent, Token::Warning), 4.5);
        applyScheme(scheme);
        for (const Token tint : {Token::Ok, Token::Danger}) {
            QCOMPARE_GE(contrast(color(tint), wash(tint)), 4.5);
            QCOMPARE_GE(contrast(color(Token::Muted), wash(tint)), 4.5);
        }
    }

    void noIconIsBlank()
    {
        const QFileInfoList files = QDir{":/icons"}.entryInfoList();
        QVERIFY(!files.isEmpty());
        for (const QFileInfo& file : files) {
            const QImage drawn = icon(file.baseName()).pixmap(16).toImage();
            QImage blank = drawn;
            blank.fill(Qt::transparent);
            QVERIFY2(drawn != blank, qPrintable(file.fileName()));
        }
    }

    void everyStateIsWholeAndNamed_data() { Tour::addRows(); }

    void everyStateIsWholeAndNamed()
    {
        Tour tour;
        ScriptedEngine engine;
        engine.stop();
        Window window{engine.socketPath()};
        Tour::dress(window);
        QTRY_COMPARE(window.link.state(), EngineLink::State::Down);
        tour.visit(&window.main, "no-engine");
        engine.start();
        window.awaitEngine();
        tour.visitPages(window, "-empty");

        stageWork(engine);
        stageTraffic(engine);
        engine.putApproval("a");
        engine.putApproval("b", aboutFiles("file.write", "/home/dev/shop/CLAUDE.md",
                                           "agents obey this file", instructionsDiff()));
        tourPopup(tour, engine);
        tourFileRequests(tour, window, engine);
        auto* table = child<QTableView>(&window.main, "events");
        window.open(Page::Timeline);
        QTRY_VERIFY(table->model()->rowCount() > 0);
        table->selectRow(0);
        tour.visit(&window.main, "timeline-bundle");
        table->selectRow(2);
        click(child<QWidget>(table->window(), "timeline"), "showRecord");
        tour.visit(&window.main, "timeline-detail");
        tourDialogs(tour, window, engine);
        engine.stop();
        QTRY_VERIFY(!window.link.isUp());
        tour.visitPages(window, "-stale");
        QVERIFY2(tour.faults.isEmpty(), qPrintable(tour.faults.join('\n')));
    }
};

CORDON_GUI_TEST_MAIN(LookTest)
#include "LookTest.moc"
