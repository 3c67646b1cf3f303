#include "engine/api/Parameters.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"

namespace cordon {

Path optionalPath(const Json& params, const std::string& name)
{
    const Json given = params.value(name, Json{});
    std::string text = given.is_string() ? given.get<std::string>() : "";
    if (!given.is_null() && (!text.starts_with('/') || text.find('\0') != std::string::npos))
        throw Error{ErrorCode::InvalidInput, name + " must be an absolute path"};
    return text;
}

} // namespace cordon
