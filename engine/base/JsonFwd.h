#pragma once

// The full library is slow to compile: headers include this file, sources include Json.h.
#include <nlohmann/json_fwd.hpp>

namespace cordon {

using Json = nlohmann::json;

} // namespace cordon
