#include "engine/fleet/Hosts.h"

#include "engine/base/Json.h"
#include "engine/base/Text.h"

#include <re2/re2.h>
#include <spdlog/spdlog.h>

namespace cordon {
namespace {

constexpr int hostsFormatVersion = 1;
constexpr std::size_t maxHosts = 64;

} // namespace

Hosts::Hosts(Loop& loop, const Paths& paths) : m_loop{loop}, m_file{paths.data / "hosts.json"}
{
    try {
        const Json stored =
            exists(m_file) ? readStoredJson(m_file, hostsFormatVersion).at("hosts") : Json::array();
        for (const Json& host : stored) {
            const HostEntry entry{host.at("name"), host.at("uri"),
                                  host.at("folder").get<std::string>(), host.at("capacity")};
            m_listed.push_back(&m_hosts.emplace_back(loop, entry));
        }
    } catch (const std::exception& error) {
        m_damage.emplace(ErrorCode::Storage,
                         std::string{"the list of hosts cannot be read: "} + error.what());
        spdlog::error("{}", m_damage->what());
    }
}

Host* Hosts::find(const std::string& name) const
{
    const auto found =
        std::ranges::find(m_listed, name, [](const Host* host) { return host->entry.name; });
    return found == m_listed.end() ? nullptr : *found;
}

Host& Hosts::require(const std::string& name) const
{
    if (Host* host = find(name))
        return *host;
    if (name == localHostName)
        throw Error{ErrorCode::InvalidInput, "local is this computer itself"};
    throw m_damage.value_or(Error{ErrorCode::NotFound, "no host is named \"" + printable(name)
                                                           + "\"; `cordon host ls` lists them"});
}

Host& Hosts::draft(HostEntry entry)
{
    static const RE2 form{
        R"(qemu\+(?:ssh|tls)://(?:\w[\w.-]*@)?(\w[\w.-]*|\[[0-9a-fA-F:]+\])(?::\d+)?/(system|session)(?:\?[!-~]+)?)"};
    std::string address;
    std::string driver;
    if (!RE2::FullMatch(entry.uri, form, &address, &driver)) {
        throw Error{ErrorCode::InvalidInput,
                    "a host's address looks like qemu+ssh://user@host/session, with /system for "
                    "its system-wide libvirt, and holds no password"};
    }
    entry.name = asciiLower(entry.name.empty() ? address : entry.name);
    if (!RE2::FullMatch(entry.name, R"([a-z0-9][\w.-]{0,62})") || entry.name == localHostName) {
        throw Error{ErrorCode::InvalidInput,
                    '"' + printable(entry.name)
                        + "\" cannot name a host: with --name, give up to 63 letters, digits, "
                          "dots, dashes and underscores, other than \"local\""};
    }
    if (entry.folder.empty())
        entry.folder = driver == "system" ? "/var/lib/libvirt/images" : "/var/tmp";
    if (!entry.folder.is_absolute())
        throw Error{ErrorCode::InvalidInput, "the folder on the host must be an absolute path"};
    // Nobody can have made it beforehand, and no other workstation shares it.
    entry.folder /= "cordon-" + randomHex(8);
    requireNew(entry);
    return m_hosts.emplace_back(m_loop, std::move(entry));
}

void Hosts::requireNew(const HostEntry& entry) const
{
    if (m_damage)
        throw Error{*m_damage};
    if (m_listed.size() >= maxHosts)
        throw Error{ErrorCode::Conflict, "there can be " + std::to_string(maxHosts) + " hosts"};
    if (find(entry.name) != nullptr) {
        throw Error{ErrorCode::Conflict,
                    "a host is already named " + entry.name + "; choose another name with --name"};
    }
}

void Hosts::add(Host& drafted)
{
    requireNew(drafted.entry);
    std::vector<Host*> listed = m_listed;
    listed.push_back(&drafted);
    store(std::move(listed));
}

void Hosts::remove(const Host& host)
{
    std::vector<Host*> listed = m_listed;
    std::erase(listed, &host);
    store(std::move(listed));
}

void Hosts::store(std::vector<Host*> listed)
{
    Json hosts = Json::array();
    for (const Host* host : listed) {
        const HostEntry& entry = host->entry;
        hosts.push_back({{"name", entry.name},
                         {"uri", entry.uri},
                         {"folder", entry.folder.string()},
                         {"capacity", entry.capacity}});
    }
    writeStoredJson(m_file, hostsFormatVersion, {{"hosts", hosts}});
    m_listed = std::move(listed);
}

} // namespace cordon
