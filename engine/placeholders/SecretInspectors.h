#pragma once

#include "engine/inspect/Inspector.h"

#include <map>

namespace cordon {

struct Policy;

/// By the secret's name.
using Placeholders = std::map<std::string, std::string>;

/// Goes before anything that asks. It decides where a placeholder may be used, and takes it out of
/// a request that must go without.
[[nodiscard]] std::unique_ptr<Inspector> makeSecretGuard(Overseer& overseer, const Policy& policy,
                                                         const Placeholders& placeholders);

/// Goes last, and only behind the guard. It puts the values in, and masks them in replies. The
/// daemon is asked for each use, so nothing revoked or expired is sent.
[[nodiscard]] std::unique_ptr<Inspector> makeSecretSwap(Overseer& overseer, const Policy& policy,
                                                        const Placeholders& placeholders);

/// In a Passage's notes: the grant by which the guard let a token through.
constexpr const char* grantNote = "secret_grant";

} // namespace cordon
