#include "engine/policy/Field.h"
#include "engine/policy/TrafficSyntax.h"

#include <algorithm>

namespace cordon {
namespace {

constexpr std::size_t maxScanPatterns = 100;
constexpr auto secretExample = R"("GITHUB_TOKEN")";

Verdict verdictOf(const Field& list)
{
    if (list.name == "allow")
        return Verdict::Allow;
    return list.name == "ask" ? Verdict::Ask : Verdict::Deny;
}

void readNamedRules(const Field& list, auto check, const std::string& example,
                    std::vector<NamedRule>& rules)
{
    list.readEach(check, example, [&](const Field& item, std::string pattern) {
        rules.push_back({std::move(pattern), verdictOf(list), item.line()});
    });
}

template <typename Item>
void addOnce(const Field& table, std::vector<Item>& list, Item item)
{
    if (std::ranges::count(list, item.name, &Item::name) > 0)
        table.fail(item.name + " is in this file already; give it one table");
    list.push_back(std::move(item));
}

void readRequests(const Field& table, Layer& layer)
{
    for (const Field& list : table.members()) {
        list.readEach(RequestPattern::parse, R"("GET example.com/v1/**")",
                      [&](const Field& item, RequestPattern pattern) {
                          layer.traffic.requests.push_back(
                              {std::move(pattern), verdictOf(list), item.line()});
                      });
    }
}

void readActions(const Field& table, Layer& layer)
{
    for (const Field& list : table.members()) {
        if (list.name == "deny") {
            readNamedRules(list, normalActionPattern, R"("package.publish")",
                           layer.traffic.deniedActions);
            continue;
        }
        for (HostPattern& host : list.hosts())
            layer.traffic.apis.push_back({list.name, std::move(host)});
    }
}

void readOwnAction(const Field& table, Layer& layer)
{
    OwnAction action{.pattern = {.parts = {"**"}}, .origin = table.line()};
    for (const Field& field : table.members()) {
        if (field.name == "name") {
            action.name = asciiLower(field.read(checkedWord, R"("deploy")"));
        } else if (field.name == "host") {
            action.pattern.host = field.read(HostPattern::parse, hostExample);
        } else if (field.name == "path") {
            action.pattern.parts = field.read(parsePathPattern, R"("/deploy/*")");
        } else if (field.name == "says") {
            action.says = field.read(checkedPhrase, R"("deploy to production")");
        } else {
            field.readEach(normalMethod, R"("POST")", [&](const Field&, std::string method) {
                action.pattern.methods.push_back(std::move(method));
            });
        }
    }
    if (action.name.empty() || action.pattern.host.host.empty())
        table.fail("needs a name and a host");
    layer.traffic.ownActions.push_back(std::move(action));
}

void readServer(const Field& table, Layer& layer)
{
    McpServer server;
    for (const Field& field : table.members()) {
        if (field.name == "name") {
            server.name = field.read(normalServerName, R"("docs")");
        } else if (field.name == "command") {
            server.command = field.command();
        } else {
            field.readEach(checkedSecretName, secretExample, [&](const Field&, std::string name) {
                server.secrets.push_back(std::move(name));
            });
        }
    }
    if (server.name.empty() || server.command.empty())
        table.fail("needs a name and a command");
    addOnce(table, layer.traffic.mcpServers, std::move(server));
}

void readMcp(const Field& table, Layer& layer)
{
    for (const Field& field : table.members()) {
        if (field.name != "server") {
            readNamedRules(field, normalToolPattern, R"("docs/search")", layer.traffic.tools);
            continue;
        }
        for (const Field& server : field.tables())
            readServer(server, layer);
    }
}

void readSecret(const Field& table, Layer& layer)
{
    SecretBinding secret{.origin = table.line()};
    for (const Field& field : table.members()) {
        if (field.name == "name")
            secret.name = field.read(checkedSecretName, secretExample);
        else if (field.name == "hosts")
            secret.hosts = field.hosts();
        else if (field.name == "command")
            secret.command = field.command();
        else
            secret.lifetime = field.time();
    }
    if (secret.name.empty() || secret.hosts.empty())
        table.fail("needs a name, and at least one of hosts");
    if (std::ranges::count(secret.hosts, "*", &HostPattern::host) > 0)
        table.fail(R"(hosts = ["*"] would hand )" + secret.name + " to any server; name its hosts");
    addOnce(table, layer.traffic.secrets, std::move(secret));
}

void readScanPattern(const Field& table, Layer& layer)
{
    ScanPattern pattern;
    for (const Field& field : table.members()) {
        if (field.name == "name") {
            pattern.name = field.read(checkedPhrase, R"("customer id")");
        } else if (field.name == "action") {
            pattern.action = field.read(parseScanAction, R"("deny")");
        } else {
            pattern.regex = field.as<std::string>(R"(text in single quotes, such as 'CUST-\d{8}')");
            field.attempt([&pattern] { checkRegex(pattern.regex); });
        }
    }
    if (pattern.name.empty() || pattern.regex.empty())
        table.fail("needs a name and a regex");
    if (layer.traffic.scan.patterns.size() == maxScanPatterns)
        table.fail("a file takes at most " + std::to_string(maxScanPatterns) + " patterns");
    layer.traffic.scan.patterns.push_back(std::move(pattern));
}

void readScan(const Field& table, Layer& layer)
{
    for (const Field& field : table.members()) {
        if (field.name == "pattern") {
            for (const Field& pattern : field.tables())
                readScanPattern(pattern, layer);
            continue;
        }
        const std::map<std::string, std::optional<Setting<ScanAction>>*> settings{
            {"keys", &layer.scanKeys},
            {"tokens", &layer.scanTokens},
            {"personal", &layer.scanPersonal}};
        *settings.at(field.name) = {field.read(parseScanAction, R"("redact")"), field.place()};
    }
}

void readWebhook(const Field& table, Layer& layer)
{
    Webhook hook;
    for (const Field& field : table.members()) {
        auto& secret = field.name == "url_secret" ? hook.urlSecret : hook.keySecret;
        auto& url = field.name == "url" ? hook.url : hook.callbackUrl;
        if (field.name == "listen")
            hook.listen = field.read(parseListener, R"("127.0.0.1:8765")");
        else if (field.name.ends_with("_secret"))
            secret = field.read(checkedSecretName, R"("WEBHOOK_KEY")");
        else
            url = field.read(normalWebUrl, R"("https://example.com/x")");
    }
    if (hook.url.empty() == hook.urlSecret.empty())
        table.fail("needs one of url and url_secret");
    if (hook.listen && hook.keySecret.empty())
        table.fail("listen needs key_secret, since only a signed answer counts");
    if (!hook.callbackUrl.empty() && !hook.listen)
        table.fail("callback_url needs listen");
    if (hook.url.starts_with("https://hooks.slack.com/"))
        layer.warnings.push_back(table.place()
                                 + ": whoever has a Slack URL can post with it; store it with "
                                   "`cordon secret set`, and name it in url_secret");
    layer.webhook = {std::move(hook), table.place()};
}

} // namespace

void readTrafficKey(const Field& field, Layer& layer)
{
    if (field.name == "pass_through") {
        layer.traffic.passThrough = field.hosts();
    } else if (field.name == "proxy") {
        layer.proxy = {field.read(parseProxy, R"("http://proxy.example.com:3128")"), field.place()};
    } else if (field.name == "proxy_password") {
        layer.proxyPassword = {field.read(checkedSecretName, R"("PROXY_PASSWORD")"), field.place()};
    } else if (field.name == "no_proxy") {
        layer.noProxy = field.hosts();
    } else if (field.name == "requests") {
        readRequests(field, layer);
    } else if (field.name == "actions") {
        readActions(field, layer);
    } else if (field.name == "mcp") {
        readMcp(field, layer);
    } else if (field.name == "commands") {
        for (const Field& list : field.members())
            readNamedRules(list, checkedPhrase, R"("terraform destroy")", layer.traffic.commands);
    } else if (field.name == "ssh") {
        for (const Field& list : field.members())
            layer.traffic.sshHosts = list.hosts();
    } else if (field.name == "scan") {
        readScan(field, layer);
    } else if (field.name == "webhook") {
        readWebhook(field, layer);
    } else {
        for (const Field& table : field.tables())
            (field.name == "secret" ? readSecret : readOwnAction)(table, layer);
    }
}

} // namespace cordon
