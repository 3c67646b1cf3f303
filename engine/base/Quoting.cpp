#include "engine/base/Quoting.h"

#include "engine/base/Text.h"

#include <algorithm>
#include <cctype>
#include <iomanip>
#include <sstream>
#include <utility>

namespace cordon {

std::string quotedCommand(const std::vector<std::string>& words)
{
    const auto isPlain = [](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0
               || std::string_view{"-_./:=@%+,"}.find(letter) != std::string_view::npos;
    };
    std::vector<std::string> quoted;
    for (const std::string& word : words) {
        std::string inner;
        for (const char letter : word)
            inner += letter == '\'' ? "'\\''" : std::string{letter};
        quoted.push_back(!word.empty() && std::ranges::all_of(word, isPlain) ? word
                                                                             : '\'' + inner + '\'');
    }
    return join(quoted, " ");
}

std::optional<std::vector<std::string>> shellWords(std::string_view line)
{
    std::vector<std::string> words;
    bool inWord = false;
    char quote = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const char letter = line[at];
        if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
            inWord = false;
            continue;
        }
        if (!std::exchange(inWord, true))
            words.emplace_back();
        const std::string_view next = line.substr(at + 1, 1);
        const bool escapes = quote == 0 || (quote == '"' && next.find_first_of("\"\\$`") == 0);
        if (letter == '\\' && escapes && !next.empty())
            words.back() += line[++at];
        else if (quote == 0 && (letter == '"' || letter == '\''))
            quote = letter;
        else if (quote != 0 && letter == quote)
            quote = 0;
        else
            words.back() += letter;
    }
    return quote == 0 ? std::optional{words} : std::nullopt;
}

std::string doubleQuoted(std::string_view text)
{
    return (std::ostringstream{} << std::quoted(text)).str();
}

} // namespace cordon
