#pragma once

#include "engine/base/Paths.h"
#include "engine/policy/Policy.h"

namespace cordon {

/// Allows one endpoint, for one sandbox or one project.
struct StoredRule {
    std::string id;
    std::string scope;     ///< "sandbox" or "project".
    std::string owner;     ///< The sandbox's id, or the project's key.
    std::string ownerName; ///< Its name, for people.
    Endpoint endpoint;
    TimePoint createdAt;
    std::string createdBy;

    [[nodiscard]] NetworkRule rule() const;
};

/// The rules that approvals made. For one thread. A change is durable when its call returns; if
/// it throws, nothing has changed.
class RuleStore {
public:
    /// Throws Storage if the file is damaged, or of a newer version.
    explicit RuleStore(const Paths& paths);

    /// Oldest first.
    [[nodiscard]] const std::vector<StoredRule>& all() const { return m_rules; }
    [[nodiscard]] std::vector<NetworkRule> rulesFor(const std::string& sandboxId,
                                                    const std::string& projectKey) const;

    /// Whether a rule already says the same.
    [[nodiscard]] bool has(const StoredRule& rule) const;
    /// Gives the rule its id.
    StoredRule add(StoredRule rule);
    /// Throws NotFound.
    StoredRule remove(const std::string& id);
    void forgetSandbox(const std::string& id);

private:
    void store(std::vector<StoredRule> rules);

    Path m_file;
    std::vector<StoredRule> m_rules;
};

} // namespace cordon
