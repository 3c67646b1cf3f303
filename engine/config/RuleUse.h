#pragma once

#include "engine/base/Paths.h"
#include "engine/io/Loop.h"

#include <map>
#include <optional>

namespace cordon {

class AuditLog;
class Logged;

/// When each rule last decided something. Rules are held as hashes, and without their line, so a
/// rule that moves within its file stays the same.
struct LastUses {
    /// `table` is the rule's table in a policy; `rule` is its text, as events give it.
    void note(std::string_view table, std::string rule, TimePoint time);
    [[nodiscard]] std::optional<TimePoint> find(std::string_view table, std::string rule) const;

    std::map<std::string, TimePoint> times;
};

/// Follows the log, and keeps the LastUses in rule-use.json.
class RuleUse {
public:
    /// `worker` must outlive it.
    RuleUse(Loop& loop, Worker& worker, AuditLog& log, const Paths& paths);
    RuleUse(const RuleUse&) = delete;
    RuleUse& operator=(const RuleUse&) = delete;
    ~RuleUse();

    [[nodiscard]] const LastUses& uses() const { return m_uses; }

private:
    void take(const Logged& event);

    Worker& m_worker;
    /// Empty if what is there could not be read, and so must not be replaced.
    Path m_file;
    LastUses m_uses;
    Timer m_saving;
    Lifetime m_lifetime;
};

} // namespace cordon
