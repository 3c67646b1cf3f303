#include "app/cli/Command.h"
#include "engine/base/Resources.h"
#include "engine/base/Text.h"

#include <iostream>

namespace cordon::cli {
namespace {

/// As one line of text, which can start no request.
std::string roffText(std::string_view text)
{
    std::string line = "\\&";
    for (const char letter : text) {
        const std::map<char, std::string> escapes{{'\\', "\\e"}, {'-', "\\-"},    {'\n', " "},
                                                  {'`', "\""},   {'\'', "\\(aq"}, {'~', "\\(ti"}};
        line += escapes.contains(letter) ? escapes.at(letter) : std::string{letter};
    }
    return line;
}

std::string usageOf(const Command& command)
{
    std::string options;
    std::string positionals;
    for (const Parameter& each : command.parameters) {
        if (each.name.starts_with('-'))
            options = " [OPTIONS]";
        else if (each.kind == Parameter::Kind::Required)
            positionals += ' ' + each.name;
        else
            positionals +=
                " [" + each.name + (each.kind == Parameter::Kind::Repeated ? "...]" : "]");
    }
    return "cordon " + command.name + options + positionals + (command.tail.empty() ? "" : " ...");
}

} // namespace

void printManualPage(const Commands& commands)
{
    const std::string_view frame = resource("cordon.1.in");
    const std::string_view mark = "@COMMANDS@\n";
    std::cout << frame.substr(0, frame.find(mark));
    for (const Command& command : commands) {
        std::cout << ".SS " << roffText(usageOf(command)) << '\n'
                  << roffText(command.help + '.') << '\n';
        for (const std::string& line : split(command.tail, '\n'))
            std::cout << ".br\n" << roffText(line) << '\n';
        for (const Parameter& each : command.parameters) {
            std::cout << ".TP\n.B " << roffText(trimmed(each.name + ' ' + each.valueName)) << '\n'
                      << roffText(each.help) << '\n';
        }
    }
    std::cout << frame.substr(frame.find(mark) + mark.size());
}

} // namespace cordon::cli
