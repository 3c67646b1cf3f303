// `cordon mcp`, with the real clients and with bare lines.

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Sockets.h"
#include "engine/client/Client.h"
#include "tests/e2e/Clients.h"
#include "tests/e2e/Developer.h"
#include "tests/support/WebServer.h"

#include <QJsonArray>
#include <QJsonDocument>

using namespace cordon::test;

namespace {

QByteArray toolCall(int id, const QString& tool, const QJsonObject& arguments)
{
    const QJsonObject params{{"name", tool}, {"arguments", arguments}};
    return QJsonDocument{
               {{"jsonrpc", "2.0"}, {"id", id}, {"method", "tools/call"}, {"params", params}}}
               .toJson(QJsonDocument::Compact)
           + '\n';
}

/// By id: a result's text, after "!" for a tool's error, or the code of the protocol's.
QMultiMap<int, QString> answersIn(const QByteArray& output)
{
    QMultiMap<int, QString> answers;
    for (const QByteArray& line : output.trimmed().split('\n')) {
        const QJsonDocument answer = QJsonDocument::fromJson(line);
        const QJsonValue result = answer["result"];
        answers.insert(answer["id"].toInt(),
                       result.isObject() ? (result["isError"].toBool() ? "!" : "")
                                               + result["content"][0]["text"].toString()
                                         : QString::number(answer["error"]["code"].toInt()));
    }
    return answers;
}

std::unique_ptr<QProcess> startClient(Developer& developer, const QByteArray& source)
{
    const QStringList words = placeClient(developer, source);
    return developer.startProgram(words[0], words.mid(1));
}

const QByteArray sdkClient =
    "import {Client} from '@modelcontextprotocol/sdk/client/index.js';\n"
    "import {StdioClientTransport} from '@modelcontextprotocol/sdk/client/stdio.js';\n"
    "const client = new Client({name: 'test', version: '1'});\n"
    "await client.connect(new StdioClientTransport({command: 'cordon', env: process.env,\n"
    "    args: ['mcp', '--policy', process.env.POLICY]}));\n"
    "const call = (name, args) => client.callTool({name, arguments: args}, undefined, {timeout: "
    "3e5});\n"
    "console.log((await client.listTools()).tools.length);\n"
    "await call('write_file', {path: 'src/a b.txt', content: 'from the SDK'});\n"
    "for (const command of ['cat src/*', 'curl -s api.test', 'curl -s api.test > /dev/null'])\n"
    "    console.log((await call('run_command', {command})).structuredContent.stdout.trim());\n"
    "console.log((await call('list_changes', {})).content[0].text);\n"
    "await call('delete_sandbox', {});\n"
    "await client.close();\n";

const QByteArray langGraphRun =
    "const {AIMessage} = await import('@langchain/core/messages');\n"
    "const name = tools.find(tool => tool.name.endsWith('run_code')).name;\n"
    "const tool_calls = [{id: '1', name, args: {code: 'print(6 * 7)'}}];\n"
    "const {messages} = await toolNode.invoke({messages: [new AIMessage({content: '', "
    "tool_calls})]});\n"
    "console.log(messages[0].status, JSON.stringify(messages[0].content));\n"
    "await cordon.close();\n";

} // namespace

class McpTest : public QObject {
    Q_OBJECT

    static Outcome serve(Developer& developer, const QByteArray& lines)
    {
        return developer.run({"mcp", "--tier", quickTier(), "--on-ask", "deny"}, lines);
    }

private slots:
    void theOfficialSdkWorksInAMicroVmBehindTheSamePopups()
    {
        Developer developer;
        const WebServer server{{"api.test"}};
        developer.environment().insert(
            "POLICY", developer.policy(QString{"network.routes.'api.test:80' = '127.0.0.1:%1'"}.arg(
                          server.port())));
        const auto client = startClient(developer, sdkClient);
        const QJsonObject first = developer.awaitApproval();
        QCOMPARE(developer.list({"ls"}).value(0)["tier"], "microvm");
        QCOMPARE(server.requests().size(), 0);
        VERIFY_STATUS(developer.run({"approve", first["id"].toString()}), 0);
        VERIFY_STATUS(developer.run({"deny", developer.awaitApproval()["id"].toString()}), 0);

        const Outcome done = finish(*client);
        VERIFY_STATUS(done, 0);
        QCOMPARE(done.out, "7\nfrom the SDK\nok\n\ncreated src\ncreated src/a b.txt\n");
        QCOMPARE(server.requests().size(), 1);
        QCOMPARE(readFile(developer.workspace("src/a b.txt")), "from the SDK");
        QCOMPARE(developer.events(first["sandbox"].toString(), "sandbox.exec").size(), 4);
        QVERIFY(waitUntil([&] { return developer.list({"ls"}).isEmpty(); }));
    }

    void theManualsLangGraphExampleRuns()
    {
        Developer developer;
        if (!hasNode20(developer))
            QSKIP("LangChain needs Node 20, and Debian 12 has 18.");
        const QByteArray example = examplesIn(MANUAL, "js").at(0);
        const Outcome done = finish(*startClient(developer, example + langGraphRun));
        VERIFY_STATUS(done, 0);
        QVERIFY2(done.out.startsWith("success") && done.out.contains("42"), done.all());
    }

    void itAnswersAllThatItReadInOrderAndLeavesNothing()
    {
        Developer developer;
        const QByteArray bytes = (QByteArray{"\0\xff", 2} + QByteArray(3 << 20, 'x')).toBase64();
        const QString odd = "-$(touch ran) 'x";
        const Outcome done =
            serve(developer,
                  toolCall(1, "write_file",
                           {{"path", odd}, {"content", QString{bytes}}, {"encoding", "base64"}})
                      + toolCall(2, "read_file", {{"path", odd}, {"encoding", "base64"}})
                      + toolCall(3, "read_file", {{"path", odd}})
                      + toolCall(4, "read_file", {{"path", "/dev/zero"}})
                      + toolCall(
                          5, "run_code",
                          {{"language", "javascript"}, {"code", "console.log(1); process.exit(3)"}})
                      + toolCall(6, "run_command",
                                 {{"command", "seq 1000000; sleep 600 & touch /tmp/mine"}})
                      + toolCall(7, "run_command",
                                 {{"command", "echo begun; sleep 600"}, {"timeout_seconds", 2}})
                      + toolCall(8, "create_sandbox", {{"sandbox", "other"}})
                      + toolCall(9, "run_command",
                                 {{"sandbox", "other"},
                                  {"command", "ls /tmp | grep mine; cat"},
                                  {"input", "given"}})
                            .trimmed());
        VERIFY_STATUS(done, 0);
        const auto answers = answersIn(done.out);
        QCOMPARE(answers.size(), 9);
        QVERIFY(answers.value(2) == bytes);
        QVERIFY(!QFile::exists(developer.workspace("ran")));
        QVERIFY(answers.value(3).startsWith("!the file is not UTF-8"));
        QVERIFY(answers.value(4).startsWith("!the file is over 4 MiB"));
        QCOMPARE(answers.value(5), "1\n\n[exit status 3]");
        const QString many = answers.value(6);
        QVERIFY(many.startsWith("1\n2\n") && many.endsWith("\n1000000\n") && many.size() < 66'000);
        QCOMPARE(answers.value(7), "!begun\n\n[killed after 2 s]");
        QCOMPARE(answers.value(9), "given");
        QVERIFY(waitUntil([&] { return developer.list({"ls"}).isEmpty(); }));
    }

    void aClientCanWidenNothingAndReachesNoOtherSandbox()
    {
        Developer developer;
        VERIFY_STATUS(developer.startSandbox("mine", {"--tier", quickTier()}), 0);
        const Outcome done = serve(
            developer,
            toolCall(1, "run_command", {{"sandbox", "mine"}, {"command", "true"}})
                + toolCall(2, "delete_sandbox", {{"sandbox", "mine"}})
                + toolCall(3, "create_sandbox", {{"sandbox", "wide"}, {"workspace", "/"}})
                + toolCall(4, "write_file", {{"path", ".cordon.toml"}, {"content", "version = 1"}})
                + toolCall(5, "write_file", {{"path", developer.user("planted")}, {"content", "x"}})
                + toolCall(6, "read_file", {{"path", ".env"}})
                + "{\"id\": 7, \"method\": \"approval.approve\"}\n");
        const auto answers = answersIn(done.out);
        QVERIFY(answers.value(1).startsWith("!there is no sandbox mine"));
        QVERIFY(answers.value(2).startsWith("!there is no sandbox mine"));
        QCOMPARE(answers.value(3), "!there is no argument workspace");
        QVERIFY2(answers.value(4).startsWith('!') && answers.value(4).contains("Permission denied"),
                 done.all());
        QVERIFY(!QFile::exists(developer.workspace(".cordon.toml"))
                && !QFile::exists(developer.user("planted")));
        QVERIFY(answers.value(6).contains("STRIPE_KEY=CordonPlaceholder"));
        QCOMPARE(answers.value(7), "-32601");

        const QString socket = developer.list({"engine", "status"}).value(0)["socket"].toString();
        cordon::Client engine{cordon::connectUnix(socket.toStdString())};
        engine.call("engine.hello", {{"role", "program"}});
        for (const char* method : {"approval.approve", "policy.edit", "policy.trust", "mount.add",
                                   "env.set", "secret.grant", "sandbox.resume", "changes.apply"}) {
            try {
                engine.call(method);
                QFAIL(method);
            } catch (const cordon::Error& refusal) {
                QCOMPARE(refusal.code(), cordon::ErrorCode::Forbidden);
            }
        }
    }

    void badLinesAreRefusedAndTheNextIsServed()
    {
        Developer developer;
        const Outcome done = serve(
            developer,
            "{nonsense\n\r\n[]\n" + QByteArray(100'000, '[') + '\n' + QByteArray(17 << 20, 'x')
                + '\n' + toolCall(1, "no_such", {}) + toolCall(2, "run_command", {{"command", 5}})
                + toolCall(3, "run_code", {{"code", "1"}, {"timeout_seconds", 0}})
                + toolCall(4, "run_command", {{"command", QString(200'000, 'x')}})
                + toolCall(5, "run_command", {{"command", "echo fine"}, {"sandbox", QJsonValue{}}})
                      .replace('\n', "\r\n"));
        const auto answers = answersIn(done.out);
        QCOMPARE(answers.values(0), QStringList({"-32600", "-32700", "-32600", "-32700"}));
        QCOMPARE(answers.value(1), "-32602");
        QCOMPARE(answers.value(2), "!command must be a string");
        QVERIFY(answers.value(3).contains("from 1 to 3600")
                && answers.value(4).contains("128 KiB"));
        QCOMPARE(answers.value(5), "fine\n");
        VERIFY_SAYS(developer.run({"mcp", "--policy", "missing.toml"}), "no policy file");
        VERIFY_SAYS(developer.run({"mcp", "--image", "missing"}), "no image is named missing");
        VERIFY_SAYS(developer.run({"mcp", "--mount", "missing:/data"}), "missing");
    }

    void cancellingKillsTheCommandAndKillingItStopsTheSandbox()
    {
        Developer developer;
        const auto server = developer.start({"mcp", "--tier", quickTier()});
        server->write(toolCall(1, "run_command", {{"command", "touch begun; exec sleep 600"}}));
        QVERIFY(waitUntil([&] { return QFile::exists(developer.workspace("begun")); }));
        server->write(
            "{\"method\": \"notifications/cancelled\", \"params\": {\"requestId\": 1}}\n"
            + toolCall(2, "run_command", {{"command", "grep -lx sleep /proc/*/comm | wc -l"}}));
        QVERIFY(waitUntil([&] { return server->canReadLine(); }));
        QCOMPARE(answersIn(server->readLine()).value(2), "0\n");
        server->kill();
        QVERIFY(waitUntil([&] { return developer.list({"ls"}).isEmpty(); }));
    }
};

QTEST_GUILESS_MAIN(McpTest)
#include "McpTest.moc"
