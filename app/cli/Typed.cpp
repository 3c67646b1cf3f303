#include "app/cli/Typed.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Numbers.h"
#include "engine/base/Text.h"

#include <filesystem>

namespace cordon::cli {

std::string absolutePath(const std::string& typed)
{
    if (typed.empty())
        throw Error{ErrorCode::InvalidInput, "a path cannot be empty"};
    if (typed == "-")
        throw Error{ErrorCode::InvalidInput, "name a file: - does not stand for a stream here"};
    return std::filesystem::absolute(typed);
}

int countIn(const Arguments& arguments, const std::string& option)
{
    const std::string typed = arguments.value(option);
    const auto count = wholeNumber<int>(typed);
    if (!count)
        throw Error{ErrorCode::InvalidInput,
                    option + " takes a whole number, not \"" + typed + '"'};
    return *count;
}

std::uint16_t parsePort(std::string_view text, int least)
{
    const auto port = wholeNumber<std::uint16_t>(text);
    if (!port || *port < least) {
        throw Error{ErrorCode::InvalidInput,
                    '"' + std::string{text}
                        + "\" is not a port; write a number up to 65535, as in 3000 or "
                          "8080:3000. The address is always the host's loopback"};
    }
    return *port;
}

Json parseMount(const std::string& typed)
{
    const auto parts = split(typed, ':');
    const bool hasMode = parts.size() == 3 && (parts[2] == "ro" || parts[2] == "rw");
    if ((parts.size() != 2 && !hasMode) || join(parts, ":") != typed)
        throw Error{ErrorCode::InvalidInput,
                    "a mount is HOST:GUEST, with :ro or :rw if you like, not \"" + typed + '"'};
    return {{"host", absolutePath(parts[0])},
            {"guest", parts[1]},
            {"writable", hasMode && parts[2] == "rw"}};
}

} // namespace cordon::cli
