#include "engine/base/Json.h"

#include "engine/base/Error.h"
#include "engine/base/Files.h"

namespace cordon {
namespace {

// Copying and printing a value recurse, so depth is limited before there is a value.
bool nestsTooDeep(std::string_view text)
{
    int depth = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < text.size() && depth <= maxJsonDepth; ++at) {
        const char letter = text[at];
        if (letter == '\\')
            ++at;
        else if (letter == '"')
            quoted = !quoted;
        else if (!quoted && (letter == '[' || letter == '{'))
            ++depth;
        else if (!quoted && (letter == ']' || letter == '}'))
            --depth;
    }
    return depth > maxJsonDepth;
}

} // namespace

Json parseJson(std::string_view text)
{
    if (nestsTooDeep(text)) {
        throw Error{ErrorCode::InvalidInput,
                    "JSON nests deeper than " + std::to_string(maxJsonDepth) + " levels"};
    }
    Json value = Json::parse(text, nullptr, false);
    if (value.is_discarded())
        throw Error{ErrorCode::InvalidInput, "not valid JSON"};
    return value;
}

std::string dumpJson(const Json& value)
{
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json readStoredJson(const Path& file, int version)
{
    const std::string text = readFile(file);
    Json object = nestsTooDeep(text) ? Json{} : Json::parse(text, nullptr, false);
    if (!object.is_object() || !object.contains("version"))
        throw Error{ErrorCode::Storage, file.string() + " is damaged"};
    if (object["version"] != version) {
        throw Error{ErrorCode::Storage, file.string() + " has format version "
                                            + dumpJson(object["version"])
                                            + ", which this Cordon cannot read; upgrade Cordon"};
    }
    return object;
}

void writeStoredJson(const Path& file, int version, Json object)
{
    object["version"] = version;
    replaceFile(file, dumpJson(object) + '\n');
}

} // namespace cordon
