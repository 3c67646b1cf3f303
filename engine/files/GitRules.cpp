// libgit2 would follow a new file's includes, and where its reading differed from git's a setting
// could hide. So this reads only the plain lines that git itself writes, and from the first line
// that is anything else, nothing may change.

#include "engine/files/GitRules.h"

#include "engine/base/Resources.h"
#include "engine/base/Text.h"
#include "engine/base/Utf8.h"

#include <algorithm>
#include <array>
#include <map>

namespace cordon {
namespace {

struct Setting {
    /// "section.key", or "section.*.key" for any subsection.
    std::string pattern;
    std::string subsection;
    std::string value;
    bool operator==(const Setting&) const = default;
};

bool isName(std::string_view text)
{
    return !text.empty() && std::ranges::all_of(text, [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '-';
    });
}

/// Nothing that git could read as a line's end, or as going on to the next.
bool isPlainLine(std::string_view line)
{
    return !line.ends_with('\\') && std::ranges::none_of(line, [](unsigned char letter) {
        return letter < ' ' && letter != '\t';
    });
}

/// Reads `[section]` or `[section "subsection"]`.
bool readHeader(std::string_view line, Setting& header)
{
    if (!line.ends_with(']'))
        return false;
    line = line.substr(1, line.size() - 2);
    const std::size_t space = std::min(line.find(' '), line.size());
    const std::string_view quoted = line.substr(space);
    header = {asciiLower(line.substr(0, space)) + (quoted.empty() ? "." : ".*."),
              std::string{quoted}};
    return isName(line.substr(0, space))
           && (quoted.empty()
               || (quoted.starts_with(" \"") && quoted.find_first_of("\"\\", 2) == quoted.size() - 1
                   && quoted.ends_with('"')));
}

std::vector<Setting> readSettings(std::string_view text)
{
    std::vector<Setting> settings;
    Setting header;
    text = withoutByteOrderMark(text);
    while (!text.empty()) {
        const std::size_t length = std::min(text.find('\n'), text.size());
        const std::string line = trimmed(text.substr(0, length));
        const std::size_t equals = std::min(line.find('='), line.size());
        const std::string key = trimmed(line.substr(0, equals));
        const bool isSetting = isName(key);
        const bool understood = isSetting || line.empty() || line[0] == '#' || line[0] == ';'
                                || (line[0] == '[' && readHeader(line, header));
        if (!understood || !isPlainLine(line)) {
            settings.push_back(
                {"an unusual line", header.pattern + header.subsection, std::string{text}});
            break;
        }
        if (isSetting)
            settings.push_back({header.pattern + asciiLower(key), header.subsection,
                                trimmed(line.substr(std::min(equals + 1, line.size())))});
        text.remove_prefix(std::min(length + 1, text.size()));
    }
    return settings;
}

/// A place, and no helper program or option.
bool isPlainAddress(const std::string& value)
{
    constexpr std::array schemes{"https", "http", "ssh", "git", "file"};
    const std::size_t scheme = value.find("://");
    return value.find_first_of("\"\\") == std::string::npos && value.find("::") == std::string::npos
           && !value.starts_with('-') && value.find("://-") == std::string::npos
           && (scheme == std::string::npos
               || std::ranges::count(schemes, value.substr(0, scheme)) > 0);
}

/// The kind of value that each harmless setting takes.
const std::map<std::string, std::string>& harmlessSettings()
{
    static const auto settings = [] {
        std::map<std::string, std::string> kinds;
        for (const std::string& line : split(resource("harmless-git-settings.txt"), '\n')) {
            if (const auto words = split(line, ' '); !line.starts_with('#'))
                kinds[words.at(1)] = words.at(0);
        }
        return kinds;
    }();
    return settings;
}

} // namespace

std::optional<std::string>
whyUnsafeConfig(std::string_view before, std::string_view after,
                const std::function<bool(const std::string&)>& isOwnFolder)
{
    const auto isHarmless = [&](const Setting& setting) {
        const auto kind = harmlessSettings().find(setting.pattern);
        if (kind == harmlessSettings().end() || std::ranges::count(setting.value, '"') % 2 != 0)
            return false;
        if (kind->second == "folder")
            return setting.value.find_first_of("\"\\#;") == std::string::npos
                   && isOwnFolder(setting.value);
        return kind->second == "text" || isPlainAddress(setting.value);
    };
    auto old = readSettings(before);
    auto wanted = readSettings(after);
    std::erase_if(old, isHarmless);
    std::erase_if(wanted, isHarmless);
    const auto [was, is] = std::ranges::mismatch(old, wanted);
    if (was == old.end() && is == wanted.end())
        return std::nullopt;
    const bool added = is != wanted.end() && wanted.size() >= old.size();
    return "git's config may not change in " + (added ? is : was)->pattern;
}

bool makesGitFolder(std::string_view name, const std::function<bool(std::string_view)>& has)
{
    // The common folder of a worktree needs no HEAD of its own.
    return name == ".git" || (has("HEAD") && has("commondir"))
           || (has("objects") && has("refs") && (has("HEAD") || has("worktrees")));
}

} // namespace cordon
