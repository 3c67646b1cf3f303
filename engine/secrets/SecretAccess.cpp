#include "engine/secrets/SecretAccess.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Stored.h"
#include "engine/base/Text.h"
#include "engine/placeholders/RepositoryScope.h"

#include <algorithm>

namespace cordon {
namespace {

constexpr int accessVersion = 1;

bool areSame(const std::string& one, const std::string& other)
{
    return asciiLower(one) == asciiLower(other);
}

} // namespace

Json RepositoryGrant::describe() const
{
    return {{"repository", repository},
            {forSandbox ? "sandbox" : "project", holderName},
            {"expires_at", formatTime(expiresAt)}};
}

std::string parseRepository(std::string_view text)
{
    std::string rest = trimmed(text);
    const std::size_t scheme = rest.find("://");
    if (scheme != std::string::npos)
        rest.erase(0, scheme + 3);
    const std::size_t user = rest.substr(0, rest.find('/')).rfind('@');
    rest.erase(0, user + 1);
    // As in git@github.com:acme/shop.
    if (const std::size_t colon = rest.find(':');
        scheme == std::string::npos && user != std::string::npos && colon < rest.find('/'))
        rest[colon] = '/';
    auto parts = split(rest, '/');
    if (parts.size() >= 2) {
        const std::string host = parts[0];
        parts.erase(parts.begin());
        const std::string name =
            parts == std::vector{wholeSite} ? wholeSite : repositoryName(parts);
        // "acme/shop" has no host, but would pass for one.
        const bool hasHost = scheme != std::string::npos || user != std::string::npos
                             || parts.size() > 1 || host == "localhost"
                             || host.find_first_of(".:") != std::string::npos;
        if (hasHost && !name.empty())
            return GitHost::siteOf(parseTarget(host).host) + '/' + name;
    }
    throw Error{ErrorCode::InvalidInput,
                "name a repository with its host, as in github.com/acme/shop, or all of a host's "
                "as 'github.com/*'"};
}

const SecretAccess::Contents& SecretAccess::contents()
{
    if (!m_contents && std::filesystem::exists(m_file)) {
        readStored(m_file, accessVersion, [this](const Json& stored) {
            Contents read{.cutOff = stored.at("cut_off")};
            for (const Json& grant : stored.at("grants")) {
                const bool forSandbox = grant.contains("sandbox");
                read.grants.push_back({grant.at("repository"), grant.at("holder"), forSandbox,
                                       grant.at(forSandbox ? "sandbox" : "project"),
                                       parseTime(grant.at("expires_at").get<std::string>())});
            }
            m_contents = std::move(read);
        });
    }
    if (!m_contents)
        m_contents = Contents{};
    std::erase_if(m_contents->grants,
                  [now = m_clock()](const auto& grant) { return now >= grant.expiresAt; });
    return *m_contents;
}

void SecretAccess::store(Contents changed)
{
    Json grants = Json::array();
    for (const RepositoryGrant& grant : changed.grants) {
        grants.push_back(grant.describe());
        grants.back()["holder"] = grant.holder;
    }
    makePrivateFolder(m_file.parent_path());
    writeStoredJson(m_file, accessVersion, {{"grants", grants}, {"cut_off", changed.cutOff}});
    m_contents = std::move(changed);
}

std::vector<RepositoryGrant> SecretAccess::grants()
{
    return contents().grants;
}

std::string SecretAccess::grantFor(const std::set<std::string>& holders,
                                   const std::string& repository)
{
    for (const std::string& wanted :
         {repository, repository.substr(0, repository.find('/')) + '/' + wholeSite}) {
        for (const RepositoryGrant& grant : contents().grants) {
            if (holders.contains(grant.holder) && areSame(grant.repository, wanted))
                return grant.repository;
        }
    }
    return {};
}

void SecretAccess::grant(const RepositoryGrant& grant)
{
    Contents changed = contents();
    std::erase_if(changed.grants, [&](const RepositoryGrant& other) {
        return other.holder == grant.holder && areSame(other.repository, grant.repository);
    });
    changed.grants.push_back(grant);
    store(std::move(changed));
}

std::optional<RepositoryGrant> SecretAccess::revoke(const std::string& holder,
                                                    const std::string& repository)
{
    Contents changed = contents();
    const auto found = std::ranges::find_if(changed.grants, [&](const RepositoryGrant& grant) {
        return grant.holder == holder && areSame(grant.repository, repository);
    });
    if (found == changed.grants.end())
        return std::nullopt;
    RepositoryGrant revoked = *found;
    changed.grants.erase(found);
    store(std::move(changed));
    return revoked;
}

void SecretAccess::cutOff(const std::string& name, std::set<std::string> runs)
{
    Contents changed = contents();
    changed.cutOff[name] = std::move(runs);
    store(std::move(changed));
}

bool SecretAccess::isCutOff(const std::string& name, const std::string& run)
{
    const auto& all = contents().cutOff;
    return all.contains(name) && all.at(name).contains(run);
}

} // namespace cordon
