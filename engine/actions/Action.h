#pragma once

#include "engine/base/Json.h"
#include "engine/inspect/Overseer.h"
#include "engine/policy/Traffic.h"

namespace cordon {

/// Something sensitive that the guest is about to do.
struct Action {
    Question question;
    /// For its event.
    Json params = Json::object();

    /// For Overseer::record(). Add the approval and the result.
    [[nodiscard]] Json event() const;
};

/// Words for the agent if the policy never allows the action of this name; otherwise empty.
[[nodiscard]] std::string denialOf(const Traffic& traffic, const std::string& action);

/// "a, b and c".
[[nodiscard]] std::string listed(std::vector<std::string> items);

} // namespace cordon
