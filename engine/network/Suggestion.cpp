#include "engine/network/Suggestion.h"

#include "engine/audit/Snapshot.h"
#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/JsonMembers.h"
#include "engine/base/Text.h"
#include "engine/policy/IpAddress.h"
#include "engine/policy/Layer.h"

#include <algorithm>

namespace cordon {
namespace {

using Lines = std::vector<std::string>;
using Seen = Suggestion::Seen;
using Host = Suggestion::Host;

constexpr std::size_t maxRequests = 50'000;
constexpr std::size_t maxExactReads = 5;
constexpr std::size_t maxHostBytes = maxPolicyBytes / 4;
constexpr std::size_t maxRequestBytes = maxPolicyBytes / 2;

/// A star that the guest sent must not become a wildcard for more than itself.
RequestPattern patternOf(const RequestLine& line)
{
    RequestPattern pattern{{line.method}, HostPattern::exactly(line.endpoint), line.parts};
    for (std::string& part : pattern.parts)
        std::ranges::replace(part, '*', '?');
    if (RequestPattern::parse(pattern.text()).methods != pattern.methods)
        throw Error{ErrorCode::InvalidInput, "no rule can name this method"};
    return pattern;
}

bool coversRefusal(const RequestPattern& pattern, const std::vector<const Seen*>& refused)
{
    return std::ranges::any_of(refused, [&pattern](const Seen* each) {
        return pattern.covers(each->line, RequestPattern::Reading::Wide);
    });
}

RequestPattern commonFolder(const std::vector<const Seen*>& requests)
{
    RequestPattern pattern = requests.front()->exact;
    for (const Seen* each : requests) {
        const auto differs = std::ranges::mismatch(pattern.parts, each->exact.parts).in1;
        pattern.parts.erase(differs, pattern.parts.end());
    }
    pattern.parts.emplace_back("**");
    return pattern;
}

/// Many reads become their folder. A write is always named exactly.
Lines allowedRequests(const Host& host)
{
    std::map<std::string, std::vector<const Seen*>> byMethod;
    std::vector<const Seen*> refused;
    for (const auto& [text, seen] : host.requests)
        (seen.passed ? byMethod[seen.line.method] : refused).push_back(&seen);
    Lines allowed;
    for (const auto& [method, requests] : byMethod) {
        const RequestPattern folder = commonFolder(requests);
        if (requests.size() > maxExactReads && requests.front()->line.onlyReads()
            && !host.overflowed && !coversRefusal(folder, refused)) {
            allowed.push_back(folder.text());
            continue;
        }
        for (const Seen* each : requests) {
            const std::string text = each->exact.text();
            if (text.find('?') == std::string::npos || !coversRefusal(each->exact, refused))
                allowed.push_back(text);
        }
    }
    // The log no longer has such a path, so no rule can name it.
    std::erase_if(allowed, [](const std::string& text) {
        return text.find("redacted:") != std::string::npos;
    });
    return allowed;
}

/// No item holds a quote or a backslash: each is a pattern's own text.
std::string listOf(const std::string& key, const Lines& items)
{
    if (items.size() < 2)
        return items.empty() ? "" : key + " = [\"" + items.front() + "\"]\n";
    return key + " = [\n    \"" + join(items, "\",\n    \"") + "\",\n]\n";
}

std::string tableOf(const std::string& name, const std::string& body)
{
    return body.empty() ? "" : "\n[" + name + "]\n" + body;
}

struct Draft {
    Lines hosts, internal, asked, requests;
    std::string routes;
    std::size_t hostBytes = 0, requestBytes = 0, refused = 0, tooMany = 0;

    void add(const std::string& name, const Host& host)
    {
        const std::string route =
            host.route ? '"' + name + "\" = \"" + host.route->text() + "\"\n" : "";
        if (!host.passed || hostBytes > maxHostBytes) {
            ++(host.passed ? tooMany : refused);
            return;
        }
        hostBytes += 3 * (name.size() + 8) + route.size();
        hosts.push_back(name);
        routes += route;
        if (host.internal)
            internal.push_back(name);
        // An action's own approval covers its further requests, which such a rule would hold.
        if (!host.requests.empty() && !host.hadAction)
            asked.push_back(name);
        for (std::string& request : allowedRequests(host)) {
            requestBytes += request.size() + 8;
            if (requestBytes > maxRequestBytes)
                ++tooMany;
            else
                requests.push_back(std::move(request));
        }
    }
};

} // namespace

void Suggestion::add(const Json& event)
try {
    if (event.at("action") == "network.connect")
        addConnection(event);
    else if (event.at("action") == "http.request")
        addRequest(event);
} catch (const std::exception&) {
    return;
}

void Suggestion::addConnection(const Json& event)
{
    const Endpoint endpoint = parseEndpoint(event.at("resource").at("name").get<std::string>());
    const Json& params = event.at("input_params");
    const Json& status = event.at("result").at("status");
    // One that failed may never have been decided.
    const bool permitted =
        event.at("approval_status") == "approved" || textAt(params, "rule").starts_with("allow ");
    if (status == "failed" && !permitted)
        return;
    Host& host = m_hosts[endpoint.text()];
    host.endpoint = endpoint;
    host.passed = status != "denied";
    const auto address = IpAddress::parse(textAt(params, "address"));
    if (const std::string route = textAt(params, "route"); !route.empty())
        host.route = parseEndpoint(route);
    else if (address && textAt(params, "proxy").empty() && !whyNotPublic(*address).empty())
        host.internal = true;
}

void Suggestion::addRequest(const Json& event)
{
    const std::string place = event.at("resource").at("name");
    const Json& params = event.at("input_params");
    const std::size_t slash = std::min(place.find('/'), place.size());
    const auto found = m_hosts.find(place.substr(0, slash));
    if (found == m_hosts.end())
        return;
    Host& host = found->second;
    const RequestLine line =
        RequestLine::read(host.endpoint, textAt(params, "method"), place.substr(slash));
    const Json& status = event.at("result").at("status");
    // The server's answer shows that it was let through, and was not still waiting.
    const bool sent = params.value("status", 0) > 0 || event.at("approval_status") == "approved";
    host.hadAction = host.hadAction || params.contains("action");
    if (status == "failed" && !sent)
        return;
    RequestPattern exact = patternOf(line);
    const std::string key = line.method + ' ' + line.path;
    // A later refusal by the budget or a scan says nothing against the request's method and path.
    const std::string rule = textAt(params, "rule");
    if (status == "denied" && host.requests.contains(key)
        && (rule.empty() || rule.starts_with("allow ")))
        return;
    if (!host.requests.contains(key) && ++m_requests > maxRequests)
        host.overflowed = true;
    else if (!params.contains("action") || !host.requests.contains(key))
        host.requests[key] = {std::move(exact), line,
                              status != "denied" && !params.contains("action")};
}

std::string Suggestion::text() const
{
    Draft draft;
    for (const auto& [name, host] : m_hosts)
        draft.add(name, host);
    draft.requests.erase(std::ranges::unique(draft.requests).begin(), draft.requests.end());
    std::string text =
        "# The connections and requests of one run. Read it before you use it: the agent chose "
        "them.\n"
        "# Sensitive actions go on asking. Secrets and extra_ca are not in a run's record.\n";
    if (draft.refused > 0)
        text +=
            "# Hosts left out because they were refused: " + std::to_string(draft.refused) + '\n';
    if (draft.tooMany > 0)
        text += "# Entries left out because a policy has no room for them: "
                + std::to_string(draft.tooMany) + '\n';
    return text + "version = 1\n"
           + tableOf("network", listOf("allow", draft.hosts) + listOf("internal", draft.internal))
           + tableOf("network.routes", draft.routes)
           + tableOf("requests", listOf("ask", draft.asked) + listOf("allow", draft.requests));
}

std::string suggestPolicy(const LogSource& source, const std::string& sandbox)
{
    Snapshot log{source};
    const auto newest = log.first({.sandbox = sandbox, .newestFirst = true});
    if (sandbox.empty() || !newest)
        throw Error{ErrorCode::NotFound,
                    "the audit log has no sandbox named \"" + printable(sandbox) + '"'};
    Suggestion suggestion;
    for (const char* action : {"network.connect", "http.request"}) {
        log.forEach({.sandbox = newest->leaf.sandboxId, .actions = {action}},
                    [&](const Logged& event) {
                        if (event.erasedBy == 0)
                            suggestion.add(event.json());
                        return true;
                    });
    }
    return suggestion.text();
}

} // namespace cordon
