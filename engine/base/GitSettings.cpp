#include "engine/base/GitSettings.h"

#include "engine/base/Paths.h"
#include "engine/base/Process.h"
#include "engine/base/Text.h"

#include <fcntl.h>

namespace cordon {

GitSettings readGitSettings(const Path& folder)
{
    const Fd discard = openFile("/dev/null", O_WRONLY);
    const Finished listed =
        runProgram({.arguments = {requireProgram("git", "git"), "-C", folder, "config", "--null",
                                  "--get-regexp", R"(^(user\.name|user\.email|core\.hookspath)$)"},
                    .descriptors = {{STDERR_FILENO, discard.get()}}});
    // A later entry overrides an earlier one.
    std::map<std::string, std::string> values;
    for (const std::string& entry : split(listed.output, '\0')) {
        const std::size_t end = std::min(entry.find('\n'), entry.size() - 1);
        values[entry.substr(0, end)] = entry.substr(end + 1);
    }
    std::string& hooks = values["core.hookspath"];
    if (hooks.starts_with("~/"))
        hooks.replace(0, 1, userHome());
    return {values["user.name"], values["user.email"], hooks};
}

} // namespace cordon
