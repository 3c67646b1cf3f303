#pragma once

#include "engine/base/JsonFwd.h"
#include "engine/proof/Record.h"

namespace cordon {

/// One line of ASCII, so that an export is inert in a terminal and survives re-encoding.
[[nodiscard]] std::string payloadOf(const Json& event);
/// Text as an ASCII JSON string.
[[nodiscard]] std::string jsonString(std::string_view text);

/// What takes the place of an erased payload: the leaf's fields, `erased_by`, and every other
/// member empty. Exports hold it, and their verifier compares every byte.
[[nodiscard]] std::string standInFor(const Leaf& leaf, std::int64_t erasedBy);

} // namespace cordon
