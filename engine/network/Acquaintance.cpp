#include "engine/network/Acquaintance.h"

#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/crypto/Sha256.h"

#include <spdlog/spdlog.h>

namespace cordon {
namespace {

constexpr int formatVersion = 1;

std::string roughSize(std::uint64_t bytes)
{
    const auto amount = static_cast<double>(bytes);
    if (bytes < 1000)
        return std::to_string(bytes) + " bytes";
    return bytes < 1'000'000 ? fmt::format("{:.1f} kB", amount / 1e3)
                             : fmt::format("{:.1f} MB", amount / 1e6);
}

} // namespace

void Acquaintance::noteConnection(const std::string& projectKey, const Endpoint& endpoint)
{
    Hosts& hosts = hostsOf(projectKey);
    if (hosts.size() >= maxHosts || hosts.contains(endpoint.host))
        return;
    hosts[endpoint.host] = formatTime(systemNow()).substr(0, std::size("2026-01-15") - 1);
    try {
        makePrivateFolder(m_folder);
        writeStoredJson(fileOf(projectKey), formatVersion, {{"hosts", hosts}});
    } catch (const std::exception& error) {
        spdlog::warn("{}", error.what());
    }
}

std::vector<std::string> Acquaintance::context(const std::string& projectKey,
                                               const Endpoint& endpoint, std::uint64_t sentBytes)
{
    const Hosts& hosts = hostsOf(projectKey);
    const auto known = hosts.find(endpoint.host);
    return {known == hosts.end()
                ? "This host is new to the project."
                : "The project first connected to this host on " + known->second + '.',
            sentBytes == 0 ? "This run has sent it nothing."
                           : "This run has sent it " + roughSize(sentBytes) + " so far."};
}

Path Acquaintance::fileOf(const std::string& projectKey) const
{
    return m_folder / (toHex(sha256(projectKey)) + ".json");
}

Acquaintance::Hosts& Acquaintance::hostsOf(const std::string& projectKey)
{
    const auto [project, isNew] = m_projects.try_emplace(projectKey);
    try {
        if (isNew && std::filesystem::exists(fileOf(projectKey)))
            readStoredJson(fileOf(projectKey), formatVersion).at("hosts").get_to(project->second);
    } catch (const std::exception& error) {
        spdlog::warn("{}", error.what());
    }
    return project->second;
}

} // namespace cordon
