#include "engine/policy/Widenings.h"

#include "engine/base/Text.h"
#include "engine/policy/Scales.h"

#include <algorithm>
#include <utility>

namespace cordon {
namespace {

using Lines = std::vector<std::string>;

/// An ask is taken too: it would replace a preset's denial, or a default one, with a prompt.
template <typename Rule>
void keepDenials(std::vector<Rule>& from, std::vector<Rule>& kept, const std::string& table,
                 Lines& taken)
{
    for (Rule& rule : from) {
        const std::string verdict = table + std::string{nameOf(rule.verdict)} + ' ';
        if (rule.verdict == Verdict::Deny)
            kept.push_back(std::move(rule));
        else if constexpr (std::is_same_v<Rule, NamedRule>)
            taken.push_back(verdict + rule.pattern);
        else
            taken.push_back(verdict + rule.pattern.text());
    }
}

void describe(const std::string& key, const std::vector<HostPattern>& hosts, Lines& taken)
{
    for (const HostPattern& host : hosts)
        taken.push_back(key + ' ' + host.text());
}

void takeConnections(Layer& layer, Lines& taken)
{
    auto rules = std::exchange(layer.rules, {});
    keepDenials(rules, layer.rules, "", taken);
    describe("internal", std::exchange(layer.internal, {}), taken);
    for (const Route& route : std::exchange(layer.routes, {}))
        taken.push_back("route " + route.from.text() + " to " + route.to.text());
    if (const auto file = std::exchange(layer.extraCa, {}))
        taken.push_back("extra_ca " + file->value.string());
    if (const auto proxy = std::exchange(layer.proxy, {}))
        taken.push_back("proxy " + proxy->value.endpoint.text());
    if (const auto password = std::exchange(layer.proxyPassword, {}))
        taken.push_back("proxy_password " + password->value);
    describe("no_proxy", std::exchange(layer.noProxy, {}), taken);
}

std::string describe(const SecretBinding& secret)
{
    Lines hosts;
    std::ranges::transform(secret.hosts, std::back_inserter(hosts), &HostPattern::text);
    return "secret " + secret.name + " for " + join(hosts, " and ")
           + (secret.command.empty()
                  ? ""
                  : " by running `" + join(secret.command, " ") + "` on the host");
}

std::string describe(const McpServer& server)
{
    return "MCP server " + server.name + " by running `" + join(server.command, " ")
           + "` on the host"
           + (server.secrets.empty() ? "" : " with " + join(server.secrets, " and "));
}

/// Starts from nothing, so that a list which is not named here needs trust.
Traffic tighteningsIn(Traffic traffic, Lines& taken)
{
    Traffic kept{.deniedActions = std::move(traffic.deniedActions)};
    for (const SecretBinding& secret : traffic.secrets)
        taken.push_back(describe(secret));
    for (const McpServer& server : traffic.mcpServers)
        taken.push_back(describe(server));
    describe("pass_through", traffic.passThrough, taken);
    describe("ssh.hosts", traffic.sshHosts, taken);
    keepDenials(traffic.requests, kept.requests, "requests.", taken);
    keepDenials(traffic.tools, kept.tools, "mcp.", taken);
    keepDenials(traffic.commands, kept.commands, "commands.", taken);
    // These choose the words of a prompt, and which writes count as harmless.
    for (const OwnAction& action : traffic.ownActions)
        taken.push_back("action " + action.name + " for " + action.pattern.text());
    for (const ApiHost& api : traffic.apis)
        taken.push_back("actions." + api.kind + ' ' + api.host.text());
    for (ScanPattern& pattern : traffic.scan.patterns) {
        if (pattern.action == ScanAction::Deny)
            kept.scan.patterns.push_back(std::move(pattern));
        else
            taken.push_back("scan.pattern " + pattern.name);
    }
    return kept;
}

void takeRecipe(const Policy::Recipe& recipe, Lines& taken)
{
    if (!recipe.base.empty())
        taken.push_back("image " + recipe.base);
    if (!recipe.packages.empty())
        taken.push_back("image.packages " + join(recipe.packages, " "));
    for (const std::string& step : recipe.setup)
        taken.push_back("image.setup `" + step + '`');
}

void takeLimits(Layer& layer, Policy& below, Lines& taken)
{
    scale::forEachLimit(
        below, [&]<typename Scale>(const std::string& key, auto member, auto present, Scale) {
            auto& setting = layer.*member;
            if (!setting || setting->value == present)
                return;
            if (std::is_same_v<Scale, scale::Retention> || Scale::exceeds(setting->value, present))
                taken.push_back(key + ' ' + Scale::text(std::exchange(setting, {})->value));
        });
}

} // namespace

std::vector<std::string> takeWidenings(Layer& layer, Policy below)
{
    Lines taken;
    for (const auto& preset : std::exchange(layer.presets, {}))
        taken.push_back("preset " + preset.value);
    takeConnections(layer, taken);
    layer.traffic = tighteningsIn(std::move(layer.traffic), taken);
    if (const auto webhook = std::exchange(layer.webhook, {})) {
        const Webhook& hook = webhook->value;
        taken.push_back("webhook to "
                        + (hook.url.empty() ? hook.urlSecret : parseTarget(hook.url).text())
                        + (hook.listen ? ", answered on " + hook.listen->text() : ""));
    }
    // What is written to a private path is lost with the sandbox.
    for (const std::string& path : std::exchange(layer.privatePaths, {}))
        taken.push_back("private " + path);
    takeRecipe(std::exchange(layer.image, {}), taken);
    takeLimits(layer, below, taken);
    std::ranges::transform(taken, taken.begin(), printable);
    return taken;
}

} // namespace cordon
