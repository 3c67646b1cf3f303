#include "engine/network/PolicyMethods.h"
#include "engine/api/ApiServer.h"
#include "engine/audit/AuditLog.h"
#include "engine/base/Json.h"
#include "engine/base/Sockets.h"
#include "engine/policy/Project.h"
#include "engine/policy/RuleStore.h"

#include <QTemporaryDir>
#include <QTest>

using namespace cordon;

namespace {

/// The methods on a real socket, with one sandbox, "shop", that locks every file.
struct Engine {
    Engine()
    {
        addPolicyMethods(api, worker, paths, rules, log, [](const std::string& name) {
            if (name != "shop")
                throw Error{ErrorCode::NotFound, "no such sandbox"};
            return SandboxPolicy{"s1", "p1",
                                 std::make_shared<const Policy>(Policy{.files = {{"**"}}})};
        });
        log.onEvent([this](const Json& event) { events.push_back(event); });
    }

    /// The result, or an object with "error" and "message".
    Json call(const std::string& method, const Json& params = Json::object())
    {
        Json answer;
        client.request(method, params, [&answer](const Json& result, const Error* failure) {
            answer = failure
                         ? Json{{"error", nameOf(failure->code())}, {"message", failure->what()}}
                         : result;
        });
        if (!loop.runUntil([&answer] { return !answer.is_null(); }, std::chrono::minutes{1}))
            throw Error{ErrorCode::Timeout, "no answer to " + method};
        return answer;
    }

    /// "verdict kind target", or the kind of error.
    std::string explain(const std::string& target, const Json& sandbox = {})
    {
        const Json result = call(
            "policy.explain", {{"target", target}, {"workspace", workspace}, {"sandbox", sandbox}});
        if (result.contains("error"))
            return result["error"];
        return result.value("verdict", "") + ' ' + result.value("kind", "") + ' '
               + result.value("target", "");
    }

    QTemporaryDir folder;
    Path root = folder.path().toStdString();
    Path workspace = makePrivateFolder(root / "shop");
    Paths paths = Paths::under(root / "home");
    std::vector<Json> events;
    Loop loop;
    AuditLog log{loop, paths};
    RuleStore rules{paths};
    Worker worker{loop, 1};
    ApiServer api{loop, root / "api.sock"};
    Peer client{loop, connectUnix(root / "api.sock"), {[](const Call&) {}, [] {}}};
};

} // namespace

class PolicyMethodsTest final : public QObject {
    Q_OBJECT
private slots:
    void checksAFile()
    {
        Engine engine;
        const Path file = engine.root / "p.toml";
        writeFile(file, "version = 1\nnetwork.allow = ['127.0.0.1:8080']");
        const std::string warning = engine.call("policy.check", {{"file", file}})["warnings"].at(0);
        QVERIFY(warning.find("network.internal") != std::string::npos);
        writeFile(file, "version = 1\nnetwork.alow = []");
        QVERIFY(engine.call("policy.check", {{"file", file}})["error"] == "policy");
        QVERIFY(engine.call("policy.check", {{"file", "p.toml"}})["error"] == "invalid_input");
        QVERIFY(engine.call("policy.check", {{"file", 1}})["error"] == "invalid_input");
    }

    void explainsHostsAndFiles()
    {
        Engine engine;
        writeFile(engine.workspace / "notes.md", "");
        writeFile(engine.workspace / ".cordon.toml",
                  "version = 1\nnetwork.deny = ['bad.test']\nfiles.locked = ['deploy/**']");
        QCOMPARE(engine.explain("new.test"), "ask host new.test:443");
        QCOMPARE(engine.explain("http://BAD.test/x"), "deny host bad.test:80");
        QCOMPARE(engine.explain("notes.md"), "allow file notes.md");
        QCOMPARE(engine.explain("./new.test"), "allow file new.test");
        QCOMPARE(engine.explain("CLAUDE.md"), "ask file CLAUDE.md");
        QCOMPARE(engine.explain("src/../Deploy/a"), "deny file Deploy/a");
        QCOMPARE(engine.explain(engine.workspace / ".git/hooks/x"), "deny file .git/hooks/x");
        QCOMPARE(engine.explain("/workspace/a"), "allow file a");
        QCOMPARE(engine.explain("/etc/hosts"), "deny file /etc/hosts");
        QCOMPARE(engine.explain("a b"), "invalid_input");

        QCOMPARE(engine.explain("bad.test", "shop"), "ask host bad.test:443");
        QCOMPARE(engine.explain("notes.md", "shop"), "deny file notes.md");
        QCOMPARE(engine.explain("notes.md", "other"), "not_found");

        writeFile(engine.workspace / ".cordon.toml", "version = 1\nprofile = 'strict'");
        QCOMPARE(engine.explain("CLAUDE.md"), "deny file CLAUDE.md");
        writeFile(engine.workspace / ".cordon.toml", "version = 1\nfiles.read_only = true");
        QCOMPARE(engine.explain("notes.md"), "deny file notes.md");
    }

    void recordsTrustAsTheUsersAct()
    {
        Engine engine;
        const Json params{{"workspace", engine.workspace}};
        QVERIFY(engine.call("policy.trust", params)["error"] == "not_found");
        writeFile(engine.workspace / ".cordon.toml", "version = 1\nnetwork.allow = ['a.test']");
        QCOMPARE(engine.explain("a.test"), "ask host a.test:443");

        QCOMPARE(dumpJson(engine.call("policy.trust", params)["widens"]), "[\"allow a.test\"]");
        QCOMPARE(engine.explain("a.test"), "allow host a.test:443");
        QCOMPARE(engine.events.size(), 1U);
        QVERIFY(engine.events[0]["action"] == "policy.change");
        QVERIFY(engine.events[0]["source"] == "user");
    }

    void removesARule()
    {
        Engine engine;
        engine.rules.add({.scope = "project",
                          .owner = projectOf(engine.workspace).key,
                          .endpoint = {"a.test", 443}});
        QCOMPARE(engine.explain("a.test"), "allow host a.test:443");
        const Json params{{"id", engine.call("rule.list")["rules"].at(0).at("id")}};

        QVERIFY(engine.call("rule.remove", params)["target"] == "a.test:443");
        QCOMPARE(engine.explain("a.test"), "ask host a.test:443");
        QVERIFY(engine.events.at(0)["input_params"]["change"] == "remove");
        QVERIFY(engine.call("rule.remove", params)["error"] == "not_found");
    }

    void anObserverChangesNothing()
    {
        Engine engine;
        engine.call("engine.hello", {{"role", "observer"}});
        QVERIFY(engine.call("rule.list").contains("rules"));
        for (const char* method : {"policy.trust", "rule.remove"})
            QVERIFY2(engine.call(method)["error"] == "forbidden", method);
    }
};

QTEST_APPLESS_MAIN(PolicyMethodsTest)
#include "PolicyMethodsTest.moc"
