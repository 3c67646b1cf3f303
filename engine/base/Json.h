#pragma once

#include "engine/base/JsonFwd.h"

#include <nlohmann/json.hpp>

#include <string>
#include <string_view>

namespace cordon {

constexpr int maxJsonDepth = 64;

/// Throws InvalidInput on bad syntax, or nesting past maxJsonDepth.
[[nodiscard]] Json parseJson(std::string_view text);

/// One line, with sorted keys. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string dumpJson(const Json& value);

/// Reads a stored object and refuses it unless its "version" is `version`.
[[nodiscard]] Json readStoredJson(const std::filesystem::path& file, int version);
/// Stores the object, with its "version", durably and for this user alone.
void writeStoredJson(const std::filesystem::path& file, int version, Json object);

} // namespace cordon
