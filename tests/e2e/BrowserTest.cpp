// Chromium in a microVM, driven by Playwright.

#include "tests/e2e/Checks.h"
#include "tests/support/WebServer.h"

using namespace cordon::test;

namespace {

constexpr auto page = "<img src='https://tracker.test/pixel'>"
                      "<form method=post action=/order><button>Order</button></form>";

constexpr auto visit = "import {chromium} from 'playwright';\n"
                       "const browser = await chromium.launch();\n"
                       "const page = await browser.newPage();\n"
                       "page.setDefaultTimeout(0);\n"
                       "await page.goto('https://site.test/');\n"
                       "await page.click('button');\n"
                       "await page.waitForURL('**/order');\n"
                       "console.log(await page.textContent('body'));\n"
                       "await page.screenshot({path: 'page.png'});\n"
                       "await browser.close();\n";

} // namespace

class BrowserTest : public QObject {
    Q_OBJECT
private slots:
    void itsTrafficFollowsTheRules()
    {
        TestEngine engine;
        const WebServer site{{"site.test"}, [](const WebRequest& request, WebReply& reply) {
                                 reply.send(200, request.path() == "/order" ? "Thanks" : page,
                                            {{"Content-Type", "text/html"}});
                             }};
        const WebServer tracker{{"tracker.test"}};
        writeFile(engine.workspace("visit.mjs"), visit);
        const QString policy =
            engine.policy("[network]\nallow = ['site.test']\ndeny = ['tracker.test']\n"
                          + WebServer::trustAndRoutes({&site, &tracker}));
        const Outcome ran = engine.run({"run", "--name", "web", "--image", "browser", "--on-ask",
                                        "deny", "--policy", policy, "--", "node", "visit.mjs"});
        QVERIFY2(ran.status == 0 && ran.out == "Thanks\n", ran.all());
        QVERIFY(readFile(engine.workspace("page.png")).startsWith("\x89PNG"));
        QVERIFY(site.lines().contains("POST /order"));
        QVERIFY(std::ranges::all_of(site.requests(), &WebRequest::secure));
        QCOMPARE(tracker.connections(), 0);

        // The tracker is all that was blocked: the browser itself calls nobody.
        QSet<QString> blocked;
        for (const QJsonObject& event : engine.list({"audit", "list", "--violations"}))
            blocked << event["resource"]["name"].toString();
        QCOMPARE(QStringList(blocked.values()).join(' '), "tracker.test:443");
    }
};

QTEST_GUILESS_MAIN(BrowserTest)
#include "BrowserTest.moc"
