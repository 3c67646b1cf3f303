#include "engine/policy/RuleStore.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Stored.h"
#include "engine/base/Text.h"

#include <algorithm>

namespace cordon {
namespace {

constexpr int rulesVersion = 1;

} // namespace

NetworkRule StoredRule::rule() const
{
    return {HostPattern::exactly(endpoint), Verdict::Allow,
            "rule " + id + ", approved for this " + scope};
}

RuleStore::RuleStore(const Paths& paths) : m_file{paths.data / "rules.json"}
{
    if (!std::filesystem::exists(m_file))
        return;
    readStored(m_file, rulesVersion, [this](const Json& stored) {
        for (const Json& rule : stored.at("rules")) {
            m_rules.push_back(
                {rule.at("id"), rule.at("scope"), rule.at("owner"), rule.at("owner_name"),
                 parseEndpoint(rule.at("allow").get<std::string>()),
                 parseTime(rule.at("created_at").get<std::string>()), rule.at("created_by")});
        }
    });
}

std::vector<NetworkRule> RuleStore::rulesFor(const std::string& sandboxId,
                                             const std::string& projectKey) const
{
    std::vector<NetworkRule> rules;
    for (const StoredRule& stored : m_rules) {
        if ((stored.scope == "sandbox" && stored.owner == sandboxId)
            || (stored.scope == "project" && stored.owner == projectKey))
            rules.push_back(stored.rule());
    }
    return rules;
}

bool RuleStore::has(const StoredRule& rule) const
{
    return std::ranges::any_of(m_rules, [&rule](const StoredRule& other) {
        return other.scope == rule.scope && other.owner == rule.owner
               && other.endpoint == rule.endpoint;
    });
}

StoredRule RuleStore::add(StoredRule rule)
{
    if ((rule.scope != "sandbox" && rule.scope != "project") || rule.owner.empty())
        throw Error{ErrorCode::InvalidInput, "a rule belongs to one sandbox or one project"};
    do {
        rule.id = randomHex(4);
    } while (std::ranges::find(m_rules, rule.id, &StoredRule::id) != m_rules.end());
    auto rules = m_rules;
    rules.push_back(rule);
    store(std::move(rules));
    return rule;
}

StoredRule RuleStore::remove(const std::string& id)
{
    auto rules = m_rules;
    const auto found = std::ranges::find(rules, id, &StoredRule::id);
    if (found == rules.end()) {
        throw Error{ErrorCode::NotFound,
                    "there is no rule " + printable(id) + "; `cordon rule ls` lists them"};
    }
    StoredRule removed = *found;
    rules.erase(found);
    store(std::move(rules));
    return removed;
}

void RuleStore::forgetSandbox(const std::string& id)
{
    auto rules = m_rules;
    const auto owned = [&id](const StoredRule& rule) {
        return rule.scope == "sandbox" && rule.owner == id;
    };
    if (std::erase_if(rules, owned) > 0)
        store(std::move(rules));
}

void RuleStore::store(std::vector<StoredRule> rules)
{
    Json list = Json::array();
    for (const StoredRule& rule : rules) {
        list.push_back({{"id", rule.id},
                        {"scope", rule.scope},
                        {"owner", rule.owner},
                        {"owner_name", rule.ownerName},
                        {"allow", rule.endpoint.text()},
                        {"created_at", formatTime(rule.createdAt)},
                        {"created_by", rule.createdBy}});
    }
    makePrivateFolder(m_file.parent_path());
    writeStoredJson(m_file, rulesVersion, {{"rules", list}});
    m_rules = std::move(rules);
}

} // namespace cordon
