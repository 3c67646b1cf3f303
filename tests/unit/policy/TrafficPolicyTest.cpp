#include "tests/unit/policy/Home.h"

#include <QTest>

using namespace cordon;
using namespace cordon::test;

namespace {

const std::string widening = R"(
network = {pass_through = ['p.test'], proxy = 'proxy.test:1', proxy_password = 'A', no_proxy = ['b.test']}
requests = {allow = ['a.test'], ask = ['q.test'], deny = ['POST d.test']}
actions = {deny = ['git.push'], github = ['g.test']}
action = [{name = 'a', host = 'a.test'}]
mcp = {allow = ['*'], deny = ['a/b'], server = [{name = 'a', command = ['run']}]}
commands = {allow = ['rm'], deny = ['sudo']}
secret = [{name = 'A', hosts = ['a.test'], command = ['run']}]
ssh.hosts = ['a.test']
scan = {keys = 'ask', tokens = 'off', personal = 'deny', pattern = [{name = 'a', regex = 'a', action = 'redact'}, {name = 'b', regex = 'b', action = 'deny'}]}
webhook.url = 'https://w.test/hush'
limits = {sent_bytes = 0, bandwidth = 5, tokens_per_day = 99}
)";

bool passes(const Home& home, const char* target)
{
    return passesThrough(home.load(), parseTarget(target));
}

} // namespace

class TrafficPolicyTest final : public QObject {
    Q_OBJECT
private slots:
    void namesTheLineAndKey_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* text, const char* message) {
            QTest::newRow(printable(text).c_str()) << text << message;
        };
        row("requests.allow = ['https://a.test/x']", "2: requests.allow: leave out the scheme");
        row("requests.deny = ['GET a.test/x?y=1']",
            "2: requests.deny: a rule's path has no space, query");
        row("requests.deny = ['DELETE /admin']", "2: requests.deny: name a host after the method");
        row("secrets = []", "2: secrets: unknown key; did you mean secret?");
        row("requests.deny = ['GET POST a.test']", "2: requests.deny: expected methods");
        row("requests.deny = ['DELETE']", "2: requests.deny: name a host after the method");
        row("requests.ask = ['a.test/a/../b']", "2: requests.ask: its path has");
        row("actions.allow = ['git.push']",
            "2: actions.allow: a sensitive action always needs a fresh approval");
        row("actions.deny = ['git push']", "2: actions.deny: expected an action's name");
        row("[action]", "2: action: expected tables in double brackets: [[action]]");
        row("[[action]]\nname = 'a'", "2: action: needs a name and a host");
        row("[[action]]\npath = 'deploy'", "3: action.path: expected a path that starts");
        row("[[action]]\nmethods = ['GET,PUT']", "3: action.methods: expected one method");
        row("[[action]]\nsays = \"a\\u001b\"", "3: action.says: has a control character");
        row("mcp.deny = ['delete']", "2: mcp.deny: expected a server and a tool");
        row("[[mcp.server]]\ncommand = 'a b'", "3: mcp.server.command: expected a list of words");
        row("[[secret]]\ncommand = ['gh auth token']",
            "3: secret.command: expected a list of words");
        row("[[secret]]\ncommand = ['./token.sh']", "3: secret.command: name a program on PATH");
        row("[[secret]]\nname = 'A'\nhosts = ['*']", "2: secret: hosts = [\"*\"] would hand A");
        row("secret = [{name = 'A', hosts = ['a']},\n{name = 'A', hosts = ['b']}]",
            "3: secret: A is in this file already");
        row("commands.deny = [' ']", "2: commands.deny: expected from 1 to");
        row("scan.keys = 'block'", "2: scan.keys: expected \"off\", ");
        row("[[scan.pattern]]\nregex = '(?<=a)b'", "3: scan.pattern.regex: RE2 cannot read it");
        row("[[scan.pattern]]\nregex = 'a*'", "3: scan.pattern.regex: matches empty text");
        row("[[scan.pattern]]\nregex = \"\\bx\"", "3: scan.pattern.regex: put it in single quotes");
        row("[[scan.pattern]]\nregex = '.{1000}x'", "3: scan.pattern.regex: is too costly");
        row("[scan]\nregex = 'a'",
            "3: scan.regex: unknown key; did you mean regex, under [[scan.pattern]]?");
        row("[webhook]", "2: webhook: needs one of url and url_secret");
        row("webhook = {url_secret = 'A', listen = '[::1]:1'}",
            "2: webhook: listen needs key_secret");
        row("webhook.listen = 'a.test:1'", "2: webhook.listen: expected an address");
        row("network.proxy = 'socks5://a.test:1'", "2: network.proxy: expected an HTTP proxy");
        row("limits.tokens_per_day = '2M'", "2: limits.tokens_per_day: expected a whole number");
        row("limits.bandwidth = '10Mbit'", "2: limits.bandwidth: \"10Mbit\" is not a size");
        row("limits.bandwidth = '10Mb/s'", "2: limits.bandwidth: counts bytes, not bits");
        row("profile = ['strict', 'balanced']", "2: profile: expected");
        row("follows = ['npm']", "2: follows: unknown key");
    }

    void namesTheLineAndKey()
    {
        QFETCH(QString, text);
        QFETCH(QString, message);
        Home home;
        home.flag(text.toStdString());
        QVERIFY2(home.failure().contains("/p.toml:" + message), qPrintable(home.failure()));
    }

    void neverRepeatsAPassword_data()
    {
        QTest::addColumn<QString>("text");
        for (const char* text :
             {"network.proxy = 'http://me:hunter2@p.test:1'",
              "network.proxy = 'me:hunter2@p.test:1'",
              "network.proxy = 'http://me:hunter2/#@@p.test'",
              "network.proxy = 'http://me:hunter2'", "network.proxy = 'http://me%3Ahunter2@p.test'",
              "network.proxy = http://me:hunter2@p.test", "network.proxy_password = 'hunter2!'",
              "webhook.url = 'https://me:hunter2@w.test/'", "webhook.url = 'w.test/hunter2'",
              "webhook.url_secret = 'https://w.test/hunter2'", "[[secret]]\nvalue = 'hunter2'",
              "network.allow = ['https://me:hunter2@a.test/']",
              "requests.allow = ['me:hunter2@a.test/']"})
            QTest::newRow(printable(text).c_str()) << text;
    }

    void neverRepeatsAPassword()
    {
        QFETCH(QString, text);
        Home home;
        home.flag(text.toStdString());
        QVERIFY2(home.failure().contains("p.toml:") && !home.failure().contains("hunter2"),
                 qPrintable(home.failure()));
    }

    void anUntrustedProjectGivesOnlyDenialsAndLowerLimits()
    {
        const Home home;
        home.user("profile = 'strict'\nscan.keys = 'redact'\nlimits = {sent_bytes = 7, "
                  "tokens_per_day = 50}");
        const std::size_t requests = home.load().traffic.requests.size();
        home.project(widening);
        Traffic traffic = home.load().traffic;
        QVERIFY(traffic.passThrough.empty() && !traffic.proxy && !traffic.webhook);
        QVERIFY(traffic.secrets.empty() && traffic.mcpServers.empty() && traffic.sshHosts.empty());
        QVERIFY(traffic.apis.empty() && traffic.ownActions.empty());
        QCOMPARE(traffic.requests.size(), requests + 1);
        QCOMPARE(home.request("POST d.test/"), Verdict::Deny);
        QCOMPARE(traffic.deniedActions.size(), 1U);
        QVERIFY(traffic.tools.size() == 1 && traffic.tools[0].verdict == Verdict::Deny);
        QVERIFY(traffic.commands.size() == 1 && traffic.commands[0].verdict == Verdict::Deny);
        QVERIFY(traffic.scan.keys == ScanAction::Redact && traffic.scan.tokens == ScanAction::Ask);
        QVERIFY(traffic.scan.personal == ScanAction::Deny && traffic.scan.patterns.size() == 1);
        QVERIFY(traffic.maxSentBytes == 7 && traffic.maxBytesPerSecond == 5
                && traffic.maxTokensPerDay == 50);

        const QString widens =
            join(inspectProjectPolicy(home.paths, home.sources).widens, "\n").c_str();
        QVERIFY(widens.contains("secret A for a.test by running `run` on the host")
                && !widens.contains("hush"));
        home.trust();
        traffic = home.load().traffic;
        QVERIFY(traffic.proxy && traffic.webhook && traffic.secrets.size() == 1
                && traffic.maxSentBytes == 0);
    }

    void noLayerLoosensTheAdministrators()
    {
        Home home;
        home.administrator(R"(
            network = {proxy = 'corp.test:3128', no_proxy = ['*.corp']}
            requests.ask = ['POST a.test']
            actions.deny = ['gitlab.merge']
            mcp = {ask = ['*'], server = [{name = 'a', command = ['theirs']}]}
            secret = [{name = 'A', hosts = ['theirs.test']}]
            scan = {keys = 'redact', tokens = 'deny'}
            webhook.url_secret = 'THEIRS'
            limits = {sent_bytes = 7, bandwidth = 3, tokens_per_day = 50})");
        home.flag(widening);
        home.user("network = {allow = ['a.test'], routes = {'x.test:443' = 'out.test:443', "
                  "'m.test:80' = '127.0.0.1:1', 'w.test:80' = 'wiki.corp:80'}}\n"
                  "requests.allow = ['POST a.test:443/exactly']\nmcp.allow = ['docs/search']");
        const Policy policy = home.load();
        const Traffic& traffic = policy.traffic;
        QVERIFY(traffic.proxy->endpoint.host == "corp.test" && traffic.proxy->bypass.size() == 1);
        QVERIFY(traffic.proxy->passwordSecret.empty() && traffic.apis.empty());
        QVERIFY(!decide(policy, {"x.test", 443}).routed && policy.network.routes.size() == 2);
        QCOMPARE(home.request("POST a.test/exactly"), Verdict::Ask);
        const auto search = [](const NamedRule& rule) {
            return matchesWildcards(rule.pattern, "docs/search");
        };
        QCOMPARE(decideAmong(traffic.tools, search)->verdict, Verdict::Ask);
        QCOMPARE(traffic.mcpServers.at(0).command.at(0), "theirs");
        QCOMPARE(traffic.secrets.at(0).hosts.at(0).host, "theirs.test");
        QVERIFY(traffic.scan.keys == ScanAction::Redact && traffic.scan.tokens == ScanAction::Deny);
        QCOMPARE(traffic.webhook->urlSecret, "THEIRS");
        QVERIFY(traffic.maxSentBytes == 7 && traffic.maxBytesPerSecond == 3
                && traffic.maxTokensPerDay == 50);
    }

    void aUserSignsInToTheAdministratorsProxy()
    {
        Home home;
        home.administrator("network.proxy = 'corp.test:3128'");
        home.user("network = {proxy = 'http://me@corp.test:3128', proxy_password = 'MINE'}");
        QCOMPARE(home.load().traffic.proxy->user + home.load().traffic.proxy->passwordSecret,
                 "meMINE");
        home.administrator("");
        home.flag("network.proxy = 'me@other.test:1'");
        QCOMPARE(home.load().traffic.proxy->passwordSecret, "");
    }

    void passThroughYieldsToWhatNeedsTheRequests_data()
    {
        QTest::addColumn<QString>("administrator");
        QTest::addColumn<QString>("user");
        QTest::addColumn<bool>("othersPass");
        const auto row = [](const char* administrator, const char* user, bool othersPass) {
            QTest::addRow("%s%s", administrator, user) << administrator << user << othersPass;
        };
        row("", "secret = [{name = 'A', hosts = ['a.p.test:443']}]", true);
        row("", "action = [{name = 'a', host = 'a.p.test'}]", true);
        row("", "requests.deny = ['DELETE a.p.test']", true);
        row("requests.ask = ['a.p.test/x']", "", true);
        row("action = [{name = 'b', host = 'a.p.test'}]", "", true);
        row("actions.deny = ['git.push']", "", false);
        row("mcp.deny = ['*']", "", false);
        row("scan.personal = 'record'", "", false);
        row("profile = 'strict'", "", false);
        row("limits.tokens_per_day = 1", "", false);
    }

    void passThroughYieldsToWhatNeedsTheRequests()
    {
        QFETCH(QString, administrator);
        QFETCH(QString, user);
        QFETCH(bool, othersPass);
        Home home;
        home.flag("network.pass_through = ['*.p.test']");
        QVERIFY(passes(home, "a.p.test") && home.warnings().isEmpty());
        home.administrator(administrator.toStdString());
        home.user(user.toStdString());
        QVERIFY(!passes(home, "a.p.test"));
        QCOMPARE(passes(home, "b.p.test"), othersPass);
        QVERIFY(home.warnings().contains("pass_through"));
    }

    void aRouteGetsRoundNoneOfTheAdministratorsRequestRules()
    {
        const Home home;
        home.administrator(
            "requests.deny = ['DELETE api.test']\nnetwork.pass_through = ['p.test']");
        home.user("network = {allow = ['alias.test'], pass_through = ['alias.test'], routes = "
                  "{'alias.test:443' = 'api.test:443'}}");
        QCOMPARE(home.request("DELETE alias.test/x"), Verdict::Deny);
        QCOMPARE(home.request("GET alias.test/x"), Verdict::Allow);
        QVERIFY(hasRequestRules(home.load(), {"alias.test", 443}));
        QVERIFY(!passes(home, "alias.test") && passes(home, "p.test"));
    }

    void strictOpensNothingAndScansHarder()
    {
        Home home;
        QCOMPARE(home.request("GET pypi.org/simple/"), Verdict::Allow);
        home.user("scan.keys = 'record'\nnetwork.allow = ['crates.io']");
        home.project("profile = 'strict'");
        QCOMPARE(home.request("GET pypi.org/simple/"), Verdict::Ask);
        QCOMPARE(home.request("PUT crates.io/api/v1/crates/new"), Verdict::Ask);
        QVERIFY(home.load().traffic.scan.keys == ScanAction::Deny
                && home.load().traffic.scan.tokens == ScanAction::Ask);
        home.flag("profile = 'balanced'");
        QVERIFY(home.load().traffic.scan.keys == ScanAction::Record
                && home.load().traffic.scan.tokens == ScanAction::Record);
        home.administrator("profile = 'strict'");
        QVERIFY(home.load().strict && home.load().traffic.scan.keys == ScanAction::Deny);
        home.flag("profile = 'offline'");
        QVERIFY(home.load().strict && restorePolicy(savePolicy(home.load())).offline);
    }

    void offlineReachesOnlyRoutesToLocalServers()
    {
        Home home;
        home.sources.agentPresets = {"anthropic"};
        home.administrator("profile = 'offline'");
        home.flag(
            "profile = 'balanced'\n[network]\nallow = ['*']\ninternal = ['*']\n[network.routes]\n"
            "'model.test:80' = '127.0.0.1:11434'\n'out.test:80' = '1.1.1.1:80'\n'lan.test:80' = "
            "'gpu.lan:80'");
        const Policy policy = home.load();
        for (const char* target :
             {"api.anthropic.com", "pypi.org", "new.test:22", "10.0.0.1", "out.test:80"})
            QVERIFY2(home.verdict(target) == Verdict::Deny, target);
        QVERIFY(!mayBeGranted(policy, {"new.test", 443}));
        QCOMPARE(home.verdict("model.test:80"), Verdict::Allow);
        QCOMPARE(home.verdict("lan.test:80"), Verdict::Allow);
        QVERIFY(!checkAddresses(policy, {"lan.test", 80},
                                std::vector{*IpAddress::parse("10.0.0.1")}, {}));
        QVERIFY(checkAddresses(policy, {"lan.test", 80}, std::vector{*IpAddress::parse("1.1.1.1")},
                               {}));
    }

    void warnsOfARuleThatWouldMiss()
    {
        for (const auto& [text, warning] :
             {std::pair{"requests.deny = ['DELET a.test']", "did you mean delete?"},
              {"requests.deny = ['a.test/users/{id}']", "write * for any one part"},
              {"requests.deny = ['a.test/']", "only the path /"},
              {"commands.deny = ['curl | sh']", "no quotes or operators"},
              {"actions.deny = ['custom.deplyo']", "no [[action]] has that name"}}) {
            const Home home;
            home.user(text);
            QVERIFY2(home.warnings().contains(warning), text);
        }
    }

    void warnsOfAHostCommandThatTheGuestCouldRewrite()
    {
        const Home home;
        home.user("mcp.server = [{name = 'a', command = ['node', '"
                  + home.sources.workspace.string() + "/a.js']}]");
        QVERIFY(home.warnings().contains("which a sandbox can change"));
    }
};

QTEST_APPLESS_MAIN(TrafficPolicyTest)
#include "TrafficPolicyTest.moc"
