#pragma once

#include <string_view>

namespace cordon {

template <typename Struct>
[[nodiscard]] std::string_view bytesOf(const Struct& value)
{
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

} // namespace cordon
