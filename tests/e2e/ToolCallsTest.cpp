#include "tests/e2e/Answering.h"
#include "tests/support/WebServer.h"

#include <QJsonDocument>

#include <csignal>

using namespace cordon::test;

namespace {

/// Says what it is and was given, and notes each line that reaches it.
constexpr const char* mcpServer = R"(
import json, os, sys
print("a banner", flush=True)
for line in sys.stdin:
    open(sys.argv[1], "a").write(line)
    message = json.loads(line)
    if "id" in message:
        result = {"pid": os.getpid(), "folder": os.getcwd(), "has_token": os.environ.get("DOCS_TOKEN") == "dummy-docs-token",
                  "sees_engine": "CORDON_HOME" in os.environ}
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)
)";

void serveTools(const WebRequest& request, WebReply& reply)
{
    if (request.path() == "/sse") {
        reply.begin(200, {{"Content-Type", "text/event-stream"}});
        reply.write("event: endpoint\r\ndata: /post?id=7\r\n\r\n");
        reply.waitUntil([] { return false; });
    } else {
        reply.send(200, R"({"ok":true})", {{"Content-Type", "application/json"}});
    }
}

QString call(const QString& tool, const QString& url)
{
    return R"(curl -sS -H 'Content-Type: application/json' -d '{"jsonrpc":"2.0","id":"c1","method":"tools/call","params":{"name":")"
           + tool + R"(","arguments":{"page":"home"}}}' )" + url;
}

} // namespace

class ToolCallsTest final : public QObject, private Answering {
    Q_OBJECT

    WebServer m_tools{{"tools.test"}, serveTools};

private slots:
    // Defined below, because moc loses its way in raw strings.
    void initTestCase();
    void init();
    void judgesToolCallsOverHttp();
    void findsAToolCallBehindPaddingAndLetsAModelCallThrough();
    void answersARefusedCallOnItsEventStream();
    void runsNoServerThatTheGuestCouldHaveWritten();
    void keepsASessionWithAServerOnTheHost();
    void holdsAToolCallInAMicroVm();
};

void ToolCallsTest::initTestCase()
{
    VERIFY_STATUS(m_engine.run({"secret", "set", "DOCS_TOKEN"}, "dummy-docs-token"), 0);
    writeFile(m_engine.path("docs.py"), mcpServer);
    writeFile(m_engine.workspace(".git/planted.py"), mcpServer);
    share(QString{R"(
            [mcp]
            allow = ["*/search"]
            deny = ["*/wipe"]
            [[mcp.server]]
            name = "docs"
            command = ["/usr/bin/python3", "%1", "%2"]
            secrets = ["DOCS_TOKEN"]
            [[mcp.server]]
            name = "planted"
            command = ["/usr/bin/python3", "%3", "%2"]
            [network]
            allow = ["*.test"]
            )"}
              .arg(m_engine.path("docs.py"), m_engine.path("docs.log"),
                   m_engine.workspace(".git/planted.py"))
          + WebServer::trustAndRoutes({&m_tools}));
}

void ToolCallsTest::init()
{
    m_tools.forget();
    beginTest();
}

void ToolCallsTest::judgesToolCallsOverHttp()
{
    const Answered denied = answering("deny", call("search", "https://tools.test/rpc; ")
                                                  + call("wipe", "https://tools.test/rpc; ")
                                                  + call("edit", "https://tools.test/rpc"));
    QCOMPARE(denied.sentences(), QStringList{"call the tool edit of the MCP server tools.test"});
    QVERIFY(denied.prompts[0]["detail"].toString().contains(R"("page":"home")"));
    VERIFY_SAYS(
        denied,
        R"({"error":{"code":-32090,"message":"Cordon refused the MCP tool tools.test/wipe)");
    QCOMPARE(denied.out.count(R"("id":"c1")"), 2);
    QCOMPARE(m_tools.lines(), QByteArrayList{"POST /rpc"});
    QCOMPARE(results("mcp.call"),
             (QStringList{"not_required success", "not_required denied", "denied denied"}));
}

void ToolCallsTest::findsAToolCallBehindPaddingAndLetsAModelCallThrough()
{
    const Answered sent = answering("deny", R"(python3 - <<'E'
import json, urllib.request as u, urllib.error
def post(path, body, encoding="utf-8"):
    try: print(u.urlopen("https://tools.test" + path, json.dumps(body).encode(encoding)).read())
    except urllib.error.HTTPError as error: print(error.read())
call = {"id": 1, "params": {"name": "edit"}, "method": "tools/call"}
post("/v1/messages", {"model": "m", "messages": [{"content": "x" * 6_000_000, **call}]})
post("/rpc", {"model": "x" * 1_000_000, **call})
post("/rpc", {"model": "x" * 5_000_000, **call})
post("/mcp", call, "utf-16")
E)");
    QCOMPARE(sent.sentences(), QStringList{"call the tool edit of the MCP server tools.test"});
    VERIFY_SAYS(sent, "over 4 MiB");
    VERIFY_SAYS(sent, "Send plain JSON in UTF-8");
    QCOMPARE(m_tools.lines(), QByteArrayList{"POST /v1/messages"});
}

void ToolCallsTest::answersARefusedCallOnItsEventStream()
{
    const Answered sent = answering(
        "deny",
        "exec 3< <(curl -sN -H Accept:text/event-stream https://tools.test/sse); read <&3; "
            + call("edit", "https://tools.test/post?id=7 > /dev/null; grep -m1 c1 <&3; kill $!"));
    VERIFY_SAYS(sent,
                R"(data: {"error":{"code":-32090,"message":"Cordon refused to call the tool edit)");
    QCOMPARE(m_tools.lines(), QByteArrayList{"GET /sse"});
}

void ToolCallsTest::runsNoServerThatTheGuestCouldHaveWritten()
{
    VERIFY_SAYS(answering("approve", call("search", "planted.mcp.cordon.internal")),
                "the sandbox can change");
    QVERIFY(!QFileInfo::exists(m_engine.path("docs.log")));
}

void ToolCallsTest::keepsASessionWithAServerOnTheHost()
{
    const QString url =
        "docs.mcp.cordon.internal/mcp -H \"$session\" -H Accept:text/event-stream; ";
    const Answered sent =
        answering("deny", R"(session=$(curl -si docs.mcp.cordon.internal/mcp -d '
            {"id":0,"method":"initialize","params":{"capabilities":{"roots":{},"sampling":{}}}}' | grep -i ^mcp-session | tr -d '\r'); )"
                              + call("search", url) + call("wipe", url) + call("edit", url)
                              + "curl -s -X DELETE " + url + call("search", url));
    QCOMPARE(sent.sentences(), QStringList{"call the tool edit of the MCP server docs"});
    VERIFY_SAYS(sent, R"("result":{"folder":"/","has_token":true,)");
    VERIFY_SAYS(sent, R"("sees_engine":false)");
    VERIFY_SAYS(sent, "That MCP session has ended");
    const QByteArray reached = readFile(m_engine.path("docs.log"));
    QCOMPARE(reached.count('\n'), 2);
    QVERIFY(reached.contains(R"("capabilities":{"sampling":{}})") && reached.contains("search"));
    QCOMPARE(events("mcp.start").size(), 1);
    QCOMPARE(results("mcp.call"),
             (QStringList{"not_required success", "not_required denied", "denied denied"}));
}

void ToolCallsTest::holdsAToolCallInAMicroVm()
{
    const Answered sent = answering("approve", call("edit", "docs.mcp.cordon.internal"));
    QCOMPARE(sent.sentences(), QStringList{"call the tool edit of the MCP server docs"});

    const int server = QJsonDocument::fromJson(sent.out)["result"]["pid"].toInt();
    QVERIFY2(server > 0 && kill(server, 0) == 0, sent.all());
    VERIFY_STATUS(m_engine.run({"rm", m_sandbox}), 0);
    QVERIFY(waitUntil([server] { return kill(server, 0) != 0; }));
}

QTEST_GUILESS_MAIN(ToolCallsTest)
#include "ToolCallsTest.moc"
