#pragma once

#include "engine/audit/Logged.h"
#include "engine/policy/Endpoint.h"

#include <optional>

namespace cordon {

enum class Severity { Informational, Low, Medium, High, Critical };

/// From the leaf alone, so that erasing an event does not change it.
[[nodiscard]] Severity severityOf(const Leaf& leaf);

/// Whether it is a sensitive action's own event.
[[nodiscard]] bool isSensitiveAction(std::string_view action);

/// What an event's payload says. All is empty for an erased one. It refers to the event.
struct Facts {
    explicit Facts(const Logged& event);

    /// Of `input_params`, which may have any shape. Empty unless it is there, and of that type.
    [[nodiscard]] std::string text(const char* name) const;
    [[nodiscard]] std::optional<std::int64_t> count(const char* name) const;
    [[nodiscard]] std::vector<std::string> words(const char* name) const;
    [[nodiscard]] bool isTrue(const char* name) const;

    /// Where a resource of the type "host" or "url" is.
    [[nodiscard]] std::optional<Endpoint> endpoint() const;
    /// What follows the endpoint in a "url".
    [[nodiscard]] std::string urlPath() const;
    /// With its scheme, where the event tells it. Empty for any other type.
    [[nodiscard]] std::string url() const;

    const Leaf& leaf;
    const Json& json;
    const Json& params;
    std::string traceId, agent, user, resourceType, resource, output, approval, approver;
};

} // namespace cordon
