#pragma once

#include <map>
#include <string>

namespace cordon {

using Variables = std::map<std::string, std::string>;

/// This process's variables that say where package tools and git keep their settings, or that name
/// a mirror. Any user and password in a URL are left out, so the result may be stored.
[[nodiscard]] Variables toolVariables();

/// Every URL in the text without its user and password.
[[nodiscard]] std::string withoutUrlCredentials(std::string text);

} // namespace cordon
