#include "engine/base/ToolVariables.h"

#include "engine/base/Text.h"

#include <unistd.h>

#include <algorithm>
#include <array>

namespace cordon {
namespace {

bool isWanted(const std::string& name)
{
    constexpr auto names = std::to_array<std::string_view>({"HOME",
                                                            "PATH",
                                                            "XDG_CONFIG_HOME",
                                                            "GIT_CONFIG_GLOBAL",
                                                            "GIT_CONFIG_NOSYSTEM",
                                                            "PIP_CONFIG_FILE",
                                                            "PIP_INDEX_URL",
                                                            "PIP_EXTRA_INDEX_URL",
                                                            "UV_CONFIG_FILE",
                                                            "UV_DEFAULT_INDEX",
                                                            "UV_INDEX",
                                                            "UV_INDEX_URL",
                                                            "UV_EXTRA_INDEX_URL",
                                                            "CARGO_HOME",
                                                            "GOENV",
                                                            "GOPROXY",
                                                            "GOSUMDB",
                                                            "GONOSUMDB",
                                                            "GOPRIVATE",
                                                            "GONOPROXY"});
    const std::string lower = asciiLower(name);
    const auto endsWith = [&lower](std::string_view end) { return lower.ends_with(end); };
    if (lower.starts_with("npm_config_"))
        return std::ranges::any_of(
            std::array{"registry", "_userconfig", "_globalconfig", "_prefix"}, endsWith);
    return std::ranges::count(names, name) > 0
           || (name.starts_with("CARGO_REGISTRIES_") && name.ends_with("_INDEX"));
}

} // namespace

Variables toolVariables()
{
    Variables variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string text = *entry;
        const std::size_t equals = text.find('=');
        if (equals != std::string::npos && isWanted(text.substr(0, equals)))
            variables[text.substr(0, equals)] = withoutUrlCredentials(text.substr(equals + 1));
    }
    return variables;
}

std::string withoutUrlCredentials(std::string text)
{
    for (std::size_t start = text.find("://"); start != std::string::npos;
         start = text.find("://", start)) {
        start += 3;
        // A password may hold a slash that should have been escaped, but then the part before the
        // slash ends in what is no port.
        const std::string url = text.substr(start, text.find("://", start) - start);
        const std::string authority = url.substr(0, url.find('/'));
        const std::size_t colon = authority.rfind(':');
        const bool cutShort =
            colon != std::string::npos && authority.find_first_of("@]") == std::string::npos
            && (authority.ends_with(':')
                || authority.find_first_not_of("0123456789", colon + 1) != std::string::npos);
        text.erase(start, (cutShort ? url : authority).rfind('@') + 1);
    }
    return text;
}

} // namespace cordon
