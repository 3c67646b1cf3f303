#include "engine/terminal/Dropped.h"

#include "engine/base/Percent.h"
#include "engine/base/Quoting.h"

#include <algorithm>

namespace cordon {

std::vector<std::string> droppedPaths(std::string_view input)
{
    if (input.starts_with(pasteStart) && input.ends_with(pasteEnd))
        input = input.substr(pasteStart.size(), input.size() - pasteStart.size() - pasteEnd.size());
    else if (input.find_first_of("\r\n") != std::string_view::npos)
        return {};
    std::vector<std::string> paths = shellWords(input).value_or(std::vector<std::string>{});
    for (std::string& path : paths)
        path = path.starts_with("file:///")
                   ? percentDecoded(path.substr(std::string_view{"file://"}.size()))
                   : path;
    const auto isPath = [](const std::string& word) {
        return word.size() > 1 && word[0] == '/'
               && std::ranges::none_of(word, [](unsigned char letter) { return letter < ' '; });
    };
    if (std::ranges::all_of(paths, isPath) && !paths.empty())
        return paths;
    // Some terminals quote nothing.
    const std::string whole{input.substr(0, input.find_last_not_of(' ') + 1)};
    return isPath(whole) ? std::vector{whole} : std::vector<std::string>{};
}

bool isPasteKey(std::string_view input)
{
    return input == "\x16" || input == "\033[118;5u" || input == "\033[118;133u"
           || input == "\033[27;5;118~";
}

} // namespace cordon
