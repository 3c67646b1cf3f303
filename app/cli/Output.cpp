#include "app/cli/Output.h"

#include "engine/base/Json.h"
#include "engine/base/Text.h"

#include <termios.h>
#include <unistd.h>

#include <iostream>

namespace cordon::cli {
namespace {

std::size_t widthOf(const std::string& text)
{
    const auto startsCharacter = [](char byte) { return (byte & 0xc0) != 0x80; };
    return static_cast<std::size_t>(std::ranges::count_if(text, startsCharacter));
}

bool errorsGoToRawTerminal()
{
    termios settings{};
    return tcgetattr(STDERR_FILENO, &settings) == 0 && (settings.c_oflag & OPOST) == 0;
}

} // namespace

std::string textOf(const Json& value)
{
    if (value.is_null())
        return {};
    return value.is_string() ? value.get<std::string>() : dumpJson(value);
}

std::string textOf(const Json& object, const char* member)
{
    return textOf(object.value(member, Json{}));
}

void printLine(const std::string& text)
{
    std::cout << printable(text) << '\n';
}

void printJson(const Json& object)
{
    std::cout << object.dump(-1, ' ', true, Json::error_handler_t::replace) << '\n';
}

void printTable(const std::vector<std::string>& header, std::vector<std::vector<std::string>> rows)
{
    rows.insert(rows.begin(), header);
    std::vector<std::size_t> widths(header.size());
    for (auto& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            row[column] = printable(row[column]);
            widths.at(column) = std::max(widths.at(column), widthOf(row[column]));
        }
    }
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column)
            line += row[column] + std::string(widths[column] - widthOf(row[column]) + 2, ' ');
        std::cout << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
    }
}

void printListing(const Arguments& arguments, const Json& objects,
                  const std::vector<std::string>& header,
                  const std::function<std::vector<std::string>(const Json&)>& rowOf,
                  const std::string& ifNone)
{
    std::vector<std::vector<std::string>> rows;
    if (arguments.has("--json"))
        std::ranges::for_each(objects, printJson);
    else
        std::ranges::transform(objects, std::back_inserter(rows), rowOf);
    if (!rows.empty())
        printTable(header, std::move(rows));
    else if (!ifNone.empty() && !arguments.has("--json"))
        say(ifNone);
}

int report(const Arguments& arguments, const Json& object, const std::string& words)
{
    arguments.has("--json") ? printJson(object) : say(words);
    return 0;
}

std::string sizeText(const Json& bytes)
{
    if (bytes.is_null())
        return "-";
    const auto count = bytes.get<std::uint64_t>();
    if (count < 1 << 20)
        return std::to_string((count + 1023) >> 10) + " KiB";
    const std::uint64_t tenths = (count * 10) >> 30;
    return tenths < 10 ? std::to_string(count >> 20) + " MiB"
                       : std::to_string(tenths / 10) + '.' + std::to_string(tenths % 10) + " GiB";
}

std::string minuteText(const Json& timestamp)
{
    return timestamp.get<std::string>().substr(0, 16).replace(10, 1, " ");
}

void say(const std::string& text)
{
    const std::string lineEnd = errorsGoToRawTerminal() ? "\r\n" : "\n";
    std::string message = "cordon: ";
    for (const std::string& line : split(text, '\n'))
        message += printable(line) + lineEnd;
    std::cerr << message;
}

bool confirms(const std::string& question)
{
    std::cerr << question << " [y/N] ";
    return readsYes();
}

bool readsYes()
{
    std::string answer;
    std::getline(std::cin, answer);
    answer = asciiLower(trimmed(answer));
    return answer == "y" || answer == "yes";
}

} // namespace cordon::cli
