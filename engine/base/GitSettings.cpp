#include "engine/base/GitSettings.h"

#include "engine/base/Home.h"
#include "engine/base/Json.h"
#include "engine/base/Paths.h"
#include "engine/base/Process.h"
#include "engine/base/Text.h"

#include <fcntl.h>

namespace cordon {
namespace {

constexpr std::size_t maxIgnoreBytes = 256 << 10;
/// None names a credential, a helper for one, or an address.
constexpr const char* wantedKeys =
    R"(^(user\.(name|email|signingkey)|core\.(hookspath|excludesfile|autocrlf|eol|whitespace)|)"
    R"(alias\..*|(commit|tag)\.gpgsign|gpg\.(format|(.*\.)?program)|init\.defaultbranch|)"
    R"(pull\.(rebase|ff)|push\.(default|autosetupremote|followtags)|fetch\.prune|)"
    R"(rebase\.auto(stash|squash)|merge\.(conflictstyle|ff)|rerere\.enabled|diff\.algorithm|)"
    R"((branch|tag)\.sort|format\.signoff)$)";

} // namespace

std::string GitSettings::value(const std::string& key, const std::string& otherwise) const
{
    return more.contains(key) ? more.at(key) : otherwise;
}

bool GitSettings::isOn(const std::string& key) const
{
    const std::string word = asciiLower(value(key));
    return word == "true" || word == "yes" || word == "on" || word == "1";
}

Json GitSettings::describe() const
{
    return {{"name", name},     {"email", email},     {"hooks_path", hooksPath},
            {"settings", more}, {"ignores", ignores}, {"ignores_too_large", ignoresTooLarge}};
}

GitSettings readGitSettings(const Path& folder)
{
    const Fd discard = openFile("/dev/null", O_WRONLY);
    const Finished listed =
        runProgram({.arguments = {requireProgram("git", "git"), "-C", folder, "config", "--null",
                                  "--show-scope", "--get-regexp", wantedKeys},
                    .descriptors = {{STDERR_FILENO, discard.get()}}});
    // A later entry overrides an earlier one.
    std::map<std::string, std::string> values;
    const auto fields = split(listed.output, '\0');
    for (std::size_t at = 0; at + 1 < fields.size(); at += 2) {
        const std::string& entry = fields[at + 1];
        const std::size_t end = entry.find('\n');
        const std::string key = entry.substr(0, end);
        // The guest reads the repository's own itself, and could have made that file a link.
        const bool isLocal = fields[at] == "local" || fields[at] == "worktree";
        if (!isLocal || (key != "core.excludesfile" && !key.starts_with("alias.")))
            values[key] = end == std::string::npos ? "true" : entry.substr(end + 1);
    }
    const auto take = [&values](const char* key) {
        const auto entry = values.extract(key);
        return entry ? entry.mapped() : "";
    };
    GitSettings git{take("user.name"), take("user.email"), belowHome(take("core.hookspath"))};
    const Path configuration = environmentValue("XDG_CONFIG_HOME");
    Path ignores = belowHome(take("core.excludesfile"));
    if (ignores.empty())
        ignores = (configuration.empty() ? userHome() / ".config" : configuration) / "git/ignore";
    std::error_code missing;
    const std::uintmax_t size = file_size(ignores, missing);
    if (!missing && ignores.is_absolute() && !isWithin(ignores, folder)) {
        git.ignoresTooLarge = size > maxIgnoreBytes;
        git.ignores = git.ignoresTooLarge ? "" : readFile(ignores);
    }
    git.more = std::move(values);
    return git;
}

} // namespace cordon
