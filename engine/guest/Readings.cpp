#include "engine/guest/Readings.h"

#include "engine/base/Text.h"

#include <fcntl.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <climits>
#include <optional>

namespace cordon::guest {
namespace {

/// Programs whose first operand is a script, or with -m a module.
constexpr std::array interpreters{"sh",     "bash",    "dash",  "zsh",   "ksh",  "busybox",  "node",
                                  "nodejs", "python*", "perl*", "ruby*", "php*", "ld-linux*"};
constexpr std::array<std::string_view, 8> optionsWithValue{"-o", "+o", "-O",        "-W",
                                                           "-X", "-r", "--require", "--import"};

std::string baseName(const Path& path)
{
    return validUtf8(path.filename().native().substr(0, NAME_MAX));
}

bool isInterpreter(const Reading& reading)
{
    return std::ranges::any_of(interpreters, [&](const char* pattern) {
        return fnmatch(pattern, reading.program.c_str(), 0) == 0;
    });
}

std::optional<Reading> scriptIn(const std::vector<std::string>& arguments)
{
    for (std::size_t index = 1; index < arguments.size(); ++index) {
        const std::string& word = arguments[index];
        if (std::ranges::count(optionsWithValue, word) > 0)
            ++index;
        else if (!word.starts_with('-'))
            return Reading{.program = baseName(word), .written = true, .from = index + 1};
        else if (!word.starts_with("--") && word.ends_with('c'))
            break; // Code follows, and what it starts is seen by itself.
    }
    return std::nullopt;
}

/// The kernel starts a script's interpreter with no further call.
std::optional<Reading> interpreterOf(const Path& shown, const Path& route)
{
    const Fd file{open(route.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    std::string start(256, '\0');
    if (read(file.get(), start.data(), start.size()) < 0 || !start.starts_with("#!"))
        return std::nullopt;
    start.resize(std::min(start.find_first_of(std::string_view{"\n\0", 2}), start.size()));
    std::ranges::replace(start, '\t', ' ');
    std::vector<std::string> words = split(validUtf8(start.substr(2)), ' ');
    if (words.empty())
        return std::nullopt;
    words.push_back(validUtf8(shown.native()));
    return Reading{.program = baseName(words.front()), .before = {words.begin() + 1, words.end()}};
}

} // namespace

std::vector<Reading> readingsOf(const Path& shown, const Path& route,
                                const std::vector<std::string>& arguments)
{
    std::vector<Reading> readings{{.program = baseName(shown), .written = true}};
    std::error_code unlinked;
    // Some programs do what their first argument names.
    for (const Path& alias :
         {canonical(route, unlinked), arguments.empty() ? "" : Path{arguments[0]}}) {
        const std::string name = baseName(alias);
        if (!name.empty() && std::ranges::count(readings, name, &Reading::program) == 0)
            readings.push_back({.program = name});
    }
    if (auto script =
            std::ranges::any_of(readings, isInterpreter) ? scriptIn(arguments) : std::nullopt)
        readings.push_back(std::move(*script));
    if (auto interpreter = interpreterOf(shown, route))
        readings.push_back(std::move(*interpreter));
    return readings;
}

} // namespace cordon::guest
