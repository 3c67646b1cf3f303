#pragma once

#include <string>

namespace cordon {

template <typename Struct>
[[nodiscard]] std::string_view bytesOf(const Struct& value)
{
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// The other way round. What lies past the end is zero.
template <typename Struct>
[[nodiscard]] Struct peek(std::string_view bytes, std::size_t offset = 0)
{
    Struct value{};
    if (offset < bytes.size())
        bytes.copy(reinterpret_cast<char*>(&value), sizeof value, offset);
    return value;
}

/// For C libraries.
[[nodiscard]] inline const unsigned char* unsignedOf(std::string_view bytes)
{
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

[[nodiscard]] inline unsigned char* writableOf(std::string& bytes)
{
    return reinterpret_cast<unsigned char*>(bytes.data());
}

} // namespace cordon
