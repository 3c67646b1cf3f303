#pragma once

#include "engine/policy/Policy.h"

namespace cordon {

/// Sets each secret's variable to its placeholder, and adds what makes git and npm send it to its
/// hosts. `placeholders` is by name, and `files` by path in the guest.
void setUpGuestTools(const Policy& policy, const std::map<std::string, std::string>& placeholders,
                     std::map<std::string, std::string>& variables,
                     std::map<std::string, std::string>& files);

} // namespace cordon
