#include "engine/network/RuleEvents.h"

#include "engine/base/Json.h"

namespace cordon {

Json ruleJson(const StoredRule& rule)
{
    return {{"id", rule.id},
            {"verdict", nameOf(Verdict::Allow)},
            {"target", rule.endpoint.text()},
            {"scope", rule.scope},
            {"owner", rule.ownerName},
            {"owner_id", rule.owner},
            {"created_at", formatTime(rule.createdAt)},
            {"created_by", rule.createdBy}};
}

Event ruleEvent(const StoredRule& rule, const std::string& change)
{
    return {.source = Source::User,
            .action = "policy.change",
            .resourceType = "rule",
            .resourceName = "allow " + rule.endpoint.text(),
            .inputParams = dumpJson({{"change", change}, {"rule", ruleJson(rule)}})};
}

} // namespace cordon
