// ArcSight's Common Event Format, version 0. Keys and lengths are those of its dictionary.

#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/base/Utf8.h"
#include "engine/base/Version.h"
#include "engine/export/Facts.h"
#include "engine/export/Lines.h"
#include "engine/policy/IpAddress.h"
#include "engine/proof/Payload.h"

#include <array>

namespace cordon {
namespace {

constexpr std::size_t usualBytes = 1023;
constexpr std::size_t customBytes = 4000;
constexpr std::size_t wordBytes = 63;

/// `special` is the one character, beside the backslash, that means something at that place.
std::string escaped(const std::string& value, std::size_t maxBytes, char special)
{
    std::string text;
    for (const char letter : fitted(printable(value), maxBytes))
        text.append(letter == special || letter == '\\' ? "\\" : "") += letter;
    return text;
}

class Extension {
public:
    /// An empty value is left out.
    void add(const std::string& key, const std::string& value, std::size_t maxBytes = usualBytes)
    {
        if (!value.empty())
            m_pairs.push_back(key + '=' + escaped(value, maxBytes, '='));
    }

    void addNumber(const std::string& key, std::optional<std::int64_t> number)
    {
        if (number)
            add(key, std::to_string(*number));
    }

    void addLabelled(const std::string& key, const char* label, const std::string& value)
    {
        add(key + "Label", value.empty() ? "" : label);
        add(key, value, key.starts_with("cs") ? customBytes : usualBytes);
    }

    [[nodiscard]] std::string text() const { return join(m_pairs, " "); }

private:
    std::vector<std::string> m_pairs;
};

void addResource(Extension& extension, const Facts& facts)
{
    if (const auto endpoint = facts.endpoint()) {
        extension.add("dhost", endpoint->host);
        extension.addNumber("dpt", endpoint->port);
        const auto address = IpAddress::parse(facts.text("address"));
        if (address && address->text().find(':') == std::string::npos)
            extension.add("dst", address->text());
    }
    if (facts.resourceType == "url") {
        extension.add("request", facts.url());
        extension.add("requestMethod", facts.text("method"));
        // "In" is from the source to the destination.
        extension.addNumber("in", facts.count("sent_bytes"));
        extension.addNumber("out", facts.count("received_bytes"));
        if (const auto status = facts.count("status"); status > 0)
            extension.addLabelled("cn2", "httpStatus", std::to_string(*status));
    } else if (facts.resourceType.ends_with("file")) {
        extension.add("filePath", facts.resource);
        extension.add("fname", facts.resource.substr(facts.resource.rfind('/') + 1));
        extension.add("oldFilePath", facts.text("from"));
    } else if (facts.resourceType == "process") {
        extension.add("dproc", facts.resource);
        extension.addNumber("dpid", facts.count("pid"));
    }
}

std::string extensionOf(const Logged& event)
{
    const Facts facts{event};
    const Leaf& leaf = event.leaf;
    Extension extension;
    extension.addNumber("rt", leaf.time.time_since_epoch().count());
    extension.addNumber("externalId", leaf.seq);
    extension.add("act", leaf.result == "denied" ? "blocked" : "allowed", wordBytes);
    extension.add("outcome", leaf.result == "success" ? "success" : "failure", wordBytes);
    extension.add("cat", leaf.action.substr(0, leaf.action.find('.')));
    extension.add("deviceFacility", leaf.source);
    extension.add("suser", facts.user);
    extension.add("shost", leaf.sandboxName);
    extension.add("sourceServiceName", facts.agent);
    extension.add("sproc", facts.text("process"));
    addResource(extension, facts);
    extension.add("reason", facts.text("rule"));
    extension.addLabelled("flexString1", "violation", leaf.violation);
    extension.addLabelled("flexString2", "approvalBy", facts.approver);
    extension.addLabelled("cs1", "sandboxId", leaf.sandboxId);
    extension.addLabelled("cs2", "project", leaf.project);
    extension.addLabelled("cs3", "traceId", facts.traceId);
    extension.addLabelled("cs4", "approvalStatus", facts.approval);
    extension.addLabelled("cn1", "erasedBy",
                          event.erasedBy != 0 ? std::to_string(event.erasedBy) : "");
    // Last, since a collector may cut a long line.
    extension.add("msg", facts.output);
    extension.addLabelled("cs5", "resource", facts.resource);
    extension.addLabelled("cs6", "inputParams",
                          facts.params.empty() ? "" : payloadOf(facts.params));
    return extension.text();
}

} // namespace

std::string cefLine(const Logged& event)
{
    constexpr std::array levels{"1", "3", "5", "8", "10"};
    const Leaf& leaf = event.leaf;
    const std::string name = leaf.action + (leaf.result == "success" ? "" : ' ' + leaf.result);
    return join({"CEF:0|Cordon|Cordon", escaped(version(), 31, '|'),
                 escaped(leaf.action, usualBytes, '|'), escaped(name, 512, '|'),
                 levels.at(static_cast<std::size_t>(severityOf(leaf))), extensionOf(event)},
                "|");
}

} // namespace cordon
