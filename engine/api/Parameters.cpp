#include "engine/api/Parameters.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/JsonMembers.h"

namespace cordon {

Path optionalPath(const Json& params, const std::string& name)
{
    const Json given = params.value(name, Json{});
    std::string text = given.is_string() ? given.get<std::string>() : "";
    if (!given.is_null() && (!text.starts_with('/') || text.find('\0') != std::string::npos))
        throw Error{ErrorCode::InvalidInput, name + " must be an absolute path"};
    return text;
}

bool flagIn(const Json& params, const std::string& name)
{
    if (isGiven(params, name) && !params.at(name).is_boolean())
        throw Error{ErrorCode::InvalidInput, name + " must be true or false"};
    return memberOf(params, name) == true;
}

std::int64_t numberIn(const Json& params, const std::string& name, std::int64_t least,
                      std::int64_t most)
{
    const Json& given = memberOf(params, name);
    const std::int64_t value = given.is_number_integer() ? given.get<std::int64_t>() : -1;
    if (value < least || value > most) {
        throw Error{ErrorCode::InvalidInput, name + " must be a whole number from "
                                                 + std::to_string(least) + " to "
                                                 + std::to_string(most)};
    }
    return value;
}

} // namespace cordon
