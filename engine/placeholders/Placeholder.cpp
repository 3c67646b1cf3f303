#include "engine/placeholders/Placeholder.h"

#include "engine/base/Text.h"
#include "engine/crypto/Sha256.h"

#include <array>

namespace cordon {
namespace {

/// A longer one stands before any that it starts with.
constexpr std::array prefixes{"github_pat_",   "ghp_",          "gho_",    "ghu_",     "ghs_",
                              "glpat-",        "npm_",          "pypi-",   "hf_",      "AIza",
                              "sk-ant-api03-", "sk-ant-oat01-", "sk-ant-", "sk-proj-", "sk-or-v1-",
                              "sk-",           "xoxb-",         "xoxp-"};

/// With the mark, as long as the rest of a GitHub token.
constexpr std::size_t digestLetters = 19;

} // namespace

std::string_view wellKnownPrefixOf(std::string_view key)
{
    for (const std::string_view prefix : prefixes) {
        if (key.starts_with(prefix) && key.size() > prefix.size())
            return prefix;
    }
    return {};
}

std::string placeholderFor(const std::string& name, std::string_view value)
{
    return std::string{wellKnownPrefixOf(value)}
        .append(placeholderMark)
        .append(toHex(sha256(name)), 0, digestLetters);
}

} // namespace cordon
