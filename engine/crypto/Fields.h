#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace cordon {

/// The fields as netstrings ("5:hello,"), so that no two lists give the same bytes. Whatever is
/// hashed or signed starts with a field that names its kind and version.
[[nodiscard]] inline std::string packFields(std::initializer_list<std::string_view> fields)
{
    std::string bytes;
    for (const std::string_view field : fields)
        bytes.append(std::to_string(field.size())).append(":").append(field).append(",");
    return bytes;
}

} // namespace cordon
