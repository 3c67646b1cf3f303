#pragma once

#include "engine/base/Json.h"

namespace cordon {

/// Null if there is none, also in what is no object.
[[nodiscard]] inline const Json& memberOf(const Json& object, const std::string& name)
{
    static const Json none;
    const auto found = object.find(name);
    return found == object.end() ? none : *found;
}

/// Empty unless that member is a string.
[[nodiscard]] inline std::string textAt(const Json& object, const std::string& name)
{
    const Json& value = memberOf(object, name);
    return value.is_string() ? value.get<std::string>() : "";
}

[[nodiscard]] inline bool isGiven(const Json& object, const std::string& name)
{
    return !memberOf(object, name).is_null();
}

} // namespace cordon
