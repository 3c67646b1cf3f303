#include "engine/policy/HostSettings.h"

#include "engine/base/Error.h"
#include "engine/base/Paths.h"
#include "engine/base/Utf8.h"

#include <algorithm>

namespace cordon {

namespace fs = std::filesystem;

std::string HostSettings::variable(const std::string& name) const
{
    const auto found = variables.find(name);
    return found == variables.end() ? "" : found->second;
}

Path HostSettings::pathIn(const std::string& name, const Path& otherwise) const
{
    const std::string value = variable(name);
    return value.empty() ? otherwise : Path{value};
}

Path HostSettings::home() const
{
    return variable("HOME").empty() ? userHome() : Path{variable("HOME")};
}

Path HostSettings::configHome() const
{
    return pathIn("XDG_CONFIG_HOME", home() / ".config");
}

bool HostSettings::counts(const Path& file) const
{
    std::error_code ignored;
    const Path real = fs::canonical(file, ignored);
    const Path shared = fs::canonical(workspace, ignored);
    return file.is_absolute() && fs::is_regular_file(real, ignored)
           && (shared.empty() || (!isWithin(real, shared) && !isWithin(file, shared)));
}

std::string HostSettings::read(const Path& file) const
try {
    const std::string text = counts(file) ? readFile(file, 1 << 20) : "";
    return std::string{withoutByteOrderMark(text)};
} catch (const Error&) {
    return {};
}

std::vector<Path> HostSettings::filesIn(const Path& folder) const
{
    std::error_code ignored;
    std::vector<Path> files;
    for (const auto& entry : fs::directory_iterator{folder, ignored}) {
        if (counts(entry.path()))
            files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

} // namespace cordon
