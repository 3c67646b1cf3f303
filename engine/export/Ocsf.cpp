// The Open Cybersecurity Schema Framework, with its profiles "host" and "security_control".

#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/base/Utf8.h"
#include "engine/base/Version.h"
#include "engine/export/Lines.h"
#include "engine/export/OcsfKinds.h"
#include "engine/policy/IpAddress.h"
#include "engine/proof/Payload.h"

namespace cordon {
namespace {

constexpr int unknownType = 0;
constexpr int virtualDevice = 6;

void put(Json& object, const char* name, const std::string& text)
{
    if (!text.empty())
        object[name] = text;
}

/// For OCSF's `integer_t`, which has 32 bits.
void putSmall(Json& object, const char* name, std::optional<std::int64_t> number)
{
    if (number && *number <= std::numeric_limits<std::int32_t>::max())
        object[name] = *number;
}

/// OCSF requires a name, which an erased event no longer has.
std::string resourceName(const Facts& facts)
{
    return facts.resource.empty() ? "unknown" : facts.resource;
}

/// The sandbox, or else the machine that the engine runs on.
Json deviceOf(const Leaf& leaf)
{
    if (leaf.sandboxId.empty())
        return {{"name", "host"}, {"type_id", unknownType}};
    return {{"name", leaf.sandboxName}, {"uid", leaf.sandboxId}, {"type_id", virtualDevice}};
}

Json actorOf(const Facts& facts)
{
    const bool byAgent = facts.leaf.source == "agent";
    Json actor{{"app_name", byAgent ? (facts.agent.empty() ? "guest" : facts.agent) : "Cordon"}};
    if (!facts.user.empty())
        actor["user"]["name"] = facts.user;
    return actor;
}

Json metadataOf(const Facts& facts)
{
    Json metadata{
        {"version", ocsfVersion},
        {"profiles", Json::array({"host", "security_control"})},
        {"product", {{"name", "Cordon"}, {"vendor_name", "Cordon"}, {"version", version()}}},
        {"uid", toHex(facts.leaf.hash())},
        {"event_code", facts.leaf.action},
        {"original_time", formatTime(facts.leaf.time)}};
    putSmall(metadata, "sequence", facts.leaf.seq);
    put(metadata, "correlation_uid", facts.traceId);
    return metadata;
}

/// What OCSF has no one place for keeps Cordon's names, so that nothing is lost.
Json unmappedOf(const Logged& event)
{
    Json rest = Json::object();
    for (const char* name : {"seq", "source", "violation", "sandbox_info"})
        rest[name] = event.json().at(name);
    if (event.erasedBy != 0) {
        rest["erased_by"] = event.erasedBy;
        return rest;
    }
    for (const char* name : {"agent_id", "resource", "input_params", "approval_status",
                             "approval_by", "approval_timestamp", "security_checks"})
        rest[name] = event.json().at(name);
    return rest;
}

void addVerdict(Json& line, const Facts& facts)
{
    enum Action { Allowed = 1, Denied = 2, Observed = 3 };
    enum Disposition { Passed = 1, Blocked = 2, Isolated = 4, Approved = 8, Logged = 17 };
    const Leaf& leaf = facts.leaf;
    const bool gated =
        leaf.source == "agent" && line.at("category_uid") != 2 && leaf.action != "approval.request";
    std::pair verdict{Observed, Logged};
    if (leaf.result == "denied")
        verdict = {Denied, Blocked};
    else if (facts.approval == "approved")
        verdict = {Allowed, Approved};
    else if (leaf.action == "sandbox.isolate" && leaf.result == "success")
        verdict = {Denied, Isolated};
    else if (gated && leaf.result == "success")
        verdict = {Allowed, Passed};
    line["action_id"] = static_cast<int>(verdict.first);
    line["disposition_id"] = static_cast<int>(verdict.second);
    line["is_alert"] = !leaf.violation.empty() || severityOf(leaf) >= Severity::High;
    if (const std::string rule = facts.text("rule"); !rule.empty())
        line["policy"]["name"] = rule;
}

Json fileAt(const std::string& path, const std::string& action)
{
    constexpr int folder = 2;
    const bool isFolder = action.ends_with(".mkdir") || action.starts_with("mount.");
    return {{"name", path.substr(path.rfind('/') + 1)},
            {"path", path},
            {"type_id", isFolder ? folder : unknownType}};
}

void addFile(Json& line, const Facts& facts)
{
    const std::string from = facts.text("from");
    if (!from.empty())
        line["file_result"] = fileAt(resourceName(facts), facts.leaf.action);
    line["file"] = fileAt(from.empty() ? resourceName(facts) : from, facts.leaf.action);
}

void addProcess(Json& line, const Facts& facts)
{
    Json& process = line["process"];
    put(process, "name", facts.resource.substr(facts.resource.rfind('/') + 1));
    put(process, "path", facts.resource);
    put(process, "cmd_line", join(facts.words("argv"), " "));
    putSmall(process, "pid", facts.count("pid"));
    if (!process.contains("pid"))
        process["uid"] = line.at("metadata").at("uid");
    putSmall(line, "exit_code", facts.count("status"));
}

void addEndpoints(Json& line, const Facts& facts)
{
    // A published port's connections come from the host.
    const bool inward = facts.leaf.action.starts_with("port.");
    line["src_endpoint"] = deviceOf(inward ? Leaf{} : facts.leaf);
    if (inward) {
        line["dst_endpoint"] = deviceOf(facts.leaf);
        if (const auto port = facts.count("guest_port"); port && *port <= 0xffff)
            line["dst_endpoint"]["port"] = *port;
    } else if (const auto endpoint = facts.endpoint()) {
        Json& destination = line["dst_endpoint"];
        destination["port"] = endpoint->port;
        destination[IpAddress::parse(endpoint->host) ? "ip" : "hostname"] = endpoint->host;
        if (const auto address = IpAddress::parse(facts.text("address")))
            destination["ip"] = address->text();
    }
}

void addHttp(Json& line, const Facts& facts)
{
    Json& request = line["http_request"] = Json::object();
    if (line.at("activity_id") != OcsfKind::other)
        request["http_method"] = facts.text("method");
    if (const auto endpoint = facts.endpoint(); endpoint && facts.resourceType == "url") {
        request["url"] = {{"url_string", facts.url()},
                          {"hostname", endpoint->host},
                          {"port", endpoint->port},
                          {"path", facts.urlPath()}};
    }
    if (const auto status = facts.count("status"); status > 0 && status < 1000)
        line["http_response"]["code"] = *status;
    if (const auto sent = facts.count("sent_bytes"))
        line["traffic"]["bytes_out"] = *sent;
    if (const auto received = facts.count("received_bytes"))
        line["traffic"]["bytes_in"] = *received;
}

Json resourceOf(const Facts& facts)
{
    Json resource{{"name", resourceName(facts)}};
    put(resource, "type", facts.resourceType);
    return resource;
}

/// A finding's status is that of its handling.
void addFinding(Json& line, const Facts& facts)
{
    constexpr int isNew = 1;
    constexpr int resolved = 4;
    const Leaf& leaf = facts.leaf;
    // So that an alert's end closes the finding that its start made.
    const bool lasts = leaf.action.starts_with("alert.") && !facts.resource.empty();
    line["finding_info"] = {
        {"uid", lasts ? Json(leaf.sandboxId + '/' + facts.resource) : line["metadata"]["uid"]},
        {"title", line.at("message")}};
    line["status_id"] = leaf.action == "alert.clear" ? resolved : isNew;
    line["resources"] = Json::array({resourceOf(facts)});
}

void addClassMembers(Json& line, OcsfClass type, const Facts& facts)
{
    switch (type) {
    case OcsfClass::Base:
        break;
    case OcsfClass::File:
        addFile(line, facts);
        break;
    case OcsfClass::Process:
        addProcess(line, facts);
        break;
    case OcsfClass::EventLog:
        line["log_name"] = "Cordon audit log";
        break;
    case OcsfClass::Detection:
    case OcsfClass::DataSecurity:
        addFinding(line, facts);
        break;
    case OcsfClass::Authentication:
        line["user"]["name"] = facts.text("user").empty() ? "unknown" : facts.text("user");
        line["service"]["name"] = "ssh";
        addEndpoints(line, facts);
        break;
    case OcsfClass::Entity:
        line["entity"] = resourceOf(facts);
        break;
    case OcsfClass::Http:
        addHttp(line, facts);
        [[fallthrough]];
    case OcsfClass::Network:
    case OcsfClass::Ssh:
        addEndpoints(line, facts);
        break;
    case OcsfClass::Application:
        line["app"]["name"] =
            facts.leaf.action.starts_with("engine.") ? "Cordon" : resourceName(facts);
        break;
    case OcsfClass::Api:
        line["api"]["operation"] = facts.leaf.action;
        line["resources"] = Json::array({resourceOf(facts)});
        addEndpoints(line, facts);
        break;
    }
}

std::string messageOf(const Logged& event, const Facts& facts)
{
    constexpr std::size_t maxBytes = 1000;
    const std::string what = event.erasedBy != 0
                                 ? "(erased by event " + std::to_string(event.erasedBy) + ')'
                                 : fitted(printable(facts.resource), maxBytes);
    return trimmed(event.leaf.action + ' ' + what);
}

} // namespace

std::string ocsfLine(const Logged& event)
{
    const Facts facts{event};
    const Leaf& leaf = event.leaf;
    const auto [type, activity] = ocsfKindOf(facts);
    const int classId = static_cast<int>(type);
    Json line{{"category_uid", classId / 1000},
              {"class_uid", classId},
              {"activity_id", activity},
              {"type_uid", classId * 100 + activity},
              {"time", leaf.time.time_since_epoch().count()},
              {"severity_id", static_cast<int>(severityOf(leaf)) + 1},
              {"status_id", leaf.result == "success" ? 1 : 2},
              {"status_code", leaf.result},
              {"message", messageOf(event, facts)}};
    line["metadata"] = metadataOf(facts);
    line["actor"] = actorOf(facts);
    line["device"] = deviceOf(leaf);
    line["unmapped"] = unmappedOf(event);
    if (activity == OcsfKind::other)
        line["activity_name"] = leaf.action;
    put(line, "status_detail", facts.output);
    addVerdict(line, facts);
    addClassMembers(line, type, facts);
    return payloadOf(line);
}

} // namespace cordon
