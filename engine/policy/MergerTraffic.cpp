#include "engine/policy/Merger.h"

#include "engine/policy/IpAddress.h"

#include <algorithm>

namespace cordon {
namespace {

template <typename Rule>
void appendRules(std::vector<Rule>& list, const std::vector<Rule>& more, bool byAdministrator)
{
    for (Rule rule : more) {
        rule.byAdministrator = byAdministrator;
        list.push_back(std::move(rule));
    }
}

template <typename Item>
bool hasNamed(const std::vector<Item>& list, const std::string& name)
{
    return std::ranges::count(list, name, &Item::name) > 0;
}

/// The key, if any, whose effect needs the requests to every host read.
std::string_view needsEveryRequest(const Layer& layer)
{
    const auto scans = [](const auto& setting) {
        return setting && setting->value != ScanAction::Off;
    };
    const auto restricts = [](const NamedRule& rule) { return rule.verdict != Verdict::Allow; };
    if (!layer.traffic.deniedActions.empty())
        return "actions.deny";
    if (std::ranges::any_of(layer.traffic.tools, restricts))
        return "[mcp]";
    if (scans(layer.scanKeys) || scans(layer.scanTokens) || scans(layer.scanPersonal)
        || !layer.traffic.scan.patterns.empty())
        return "scanning";
    return layer.tokensPerDay && layer.tokensPerDay->value != 0 ? "limits.tokens_per_day" : "";
}

} // namespace

void Merger::addTraffic(const Layer& layer, bool byAdministrator)
{
    Traffic& traffic = m_policy.traffic;
    const Traffic& more = layer.traffic;
    appendRules(traffic.requests, more.requests, byAdministrator);
    appendRules(traffic.deniedActions, more.deniedActions, byAdministrator);
    appendRules(traffic.tools, more.tools, byAdministrator);
    appendRules(traffic.commands, more.commands, byAdministrator);
    append(traffic.ownActions, more.ownActions);
    // Under another API's name, a host's actions would no longer be those that are denied.
    if (byAdministrator || m_caps.traffic.deniedActions.empty())
        append(traffic.apis, more.apis);
    else if (!more.apis.empty())
        warn("the hosts in actions." + more.apis.front().kind
             + " are ignored: with the administrator's actions.deny, only they say which API a "
               "host speaks");
    append(traffic.sshHosts, more.sshHosts);
    append(traffic.scan.patterns, more.scan.patterns);
    traffic.mirrorVariables.insert(more.mirrorVariables.begin(), more.mirrorVariables.end());
    traffic.mirrorFiles.insert(more.mirrorFiles.begin(), more.mirrorFiles.end());
    for (const SecretBinding& secret : more.secrets)
        addSecret(secret, byAdministrator);
    for (const McpServer& server : more.mcpServers)
        addServer(server, byAdministrator);
    addPassThrough(more.passThrough, byAdministrator);
    addProxy(layer, byAdministrator);
    if (layer.webhook && m_caps.webhook && !byAdministrator)
        warn(layer.webhook->place + ": the administrator's webhook cannot be replaced");
    else if (layer.webhook)
        traffic.webhook = layer.webhook->value;
}

void Merger::addPassThrough(const std::vector<HostPattern>& hosts, bool byAdministrator)
{
    const std::string_view key = needsEveryRequest(m_caps);
    if (byAdministrator || key.empty())
        append(m_policy.traffic.passThrough, hosts);
    else if (!hosts.empty())
        warn("network.pass_through is ignored: the administrator's " + std::string{key}
             + " needs every request read");
}

void Merger::addSecret(const SecretBinding& secret, bool byAdministrator)
{
    auto& secrets = m_policy.traffic.secrets;
    const auto present = std::ranges::find(secrets, secret.name, &SecretBinding::name);
    if (present == secrets.end()) {
        secrets.push_back(secret);
    } else if (secret.optional) {
        if (present->optional)
            append(present->hosts, secret.hosts);
    } else if (!byAdministrator && hasNamed(m_caps.traffic.secrets, secret.name)) {
        warn(secret.origin + ": the administrator's secret " + secret.name + " cannot be replaced");
    } else {
        *present = secret;
    }
}

void Merger::addServer(const McpServer& server, bool byAdministrator)
{
    if (!byAdministrator && hasNamed(m_caps.traffic.mcpServers, server.name)) {
        warn("the administrator's MCP server " + server.name + " cannot be replaced");
        return;
    }
    std::erase_if(m_policy.traffic.mcpServers,
                  [&server](const McpServer& other) { return other.name == server.name; });
    m_policy.traffic.mcpServers.push_back(server);
}

/// A route is dialled directly.
bool Merger::leadsPastAdministratorsProxy(const Route& route) const
{
    const auto address = IpAddress::parse(route.to.host);
    const auto covers = [&route](const HostPattern& host) { return host.covers(route.to); };
    return m_caps.proxy && !route.byAdministrator && route.to.host != "localhost"
           && (!address || whyNotPublic(*address).empty())
           && std::ranges::none_of(m_caps.noProxy, covers);
}

void Merger::addProxy(const Layer& layer, bool byAdministrator)
{
    std::optional<Proxy>& proxy = m_policy.traffic.proxy;
    const bool fixed = m_caps.proxy && !byAdministrator;
    if (layer.proxy && proxy && proxy->endpoint == layer.proxy->value.endpoint) {
        proxy->user = layer.proxy->value.user;
    } else if (layer.proxy && fixed) {
        warn(layer.proxy->place + ": the administrator's proxy cannot be replaced");
        return;
    } else if (layer.proxy) {
        proxy = layer.proxy->value; // Whole, so that one proxy's password never goes to another.
    }
    if (!proxy) {
        if (layer.proxyPassword || !layer.noProxy.empty())
            warn("network.proxy_password and network.no_proxy do nothing without network.proxy");
        return;
    }
    if (layer.proxyPassword)
        proxy->passwordSecret = layer.proxyPassword->value;
    if (!fixed)
        append(proxy->bypass, layer.noProxy);
    else if (!layer.noProxy.empty())
        warn("network.no_proxy is ignored: only the administrator's leads past their proxy");
}

} // namespace cordon
