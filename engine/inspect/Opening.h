#pragma once

#include "engine/policy/Endpoint.h"

#include <optional>

namespace cordon {

enum class Opening { Undecided, Tls, Http1, Http2, Other };

/// What a client speaks, from its first bytes.
[[nodiscard]] Opening classify(std::string_view bytes);

/// Whether a name from the guest is the endpoint's host, however it is spelled.
[[nodiscard]] bool namesHost(std::string_view name, const Endpoint& endpoint);

/// A request's host in the one spelling that was checked. Empty if it names another host or port.
[[nodiscard]] std::optional<std::string> checkedAuthority(std::string_view authority,
                                                          const Endpoint& endpoint);

} // namespace cordon
