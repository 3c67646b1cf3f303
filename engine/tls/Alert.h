#pragma once

#include <string_view>

namespace cordon {

/// The fatal "access denied" record, for a client whose greeting is refused.
constexpr std::string_view accessDeniedAlert{"\x15\x03\x03\x00\x02\x02\x31", 7};

} // namespace cordon
