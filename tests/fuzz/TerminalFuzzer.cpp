// A guest's output and names, on their way to the user's terminal.

#include "engine/base/Text.h"
#include "engine/terminal/TerminalFilter.h"
#include "tests/fuzz/Input.h"

#include <array>

using namespace cordon;
using namespace cordon::test;

namespace {

/// Reads the output as a terminal would, which knows nothing of the filter's state.
void expectHarmless(std::string_view shown)
{
    constexpr std::array commands{"0;", "1;", "2;", "8;", "10;?", "11;?", "9;4;", "133;"};
    for (std::size_t at = 0; at + 1 < shown.size(); ++at) {
        const auto next = static_cast<unsigned char>(shown[at + 1]);
        expect(shown[at] != '\xc2' || next < 0x80 || next > 0x9f, "no C1 control passes");
        if (shown[at] != '\x1b')
            continue;
        const std::string_view rest = shown.substr(at + 2);
        expect(next >= ' ' && next <= '~', "an escape is whole");
        expect(std::string_view{"PX^_k%"}.find(shown[at + 1]) == std::string_view::npos,
               "no string for a device or a multiplexer passes");
        expect(next != ']'
                   || std::ranges::any_of(
                       commands, [&](const char* start) { return rest.starts_with(start); }),
               "only a listed command passes");
        if (next == '[') {
            const std::string_view last = rest.substr(
                std::min(rest.size(), rest.find_first_not_of(" !\"#$%&'()*+,-./0123456789:;<=>?")));
            const long operation = std::strtol(std::string{rest.substr(0, 9)}.c_str(), nullptr, 10);
            expect(!last.empty() && last[0] != 'i', "nothing is printed");
            expect(last[0] != 't' || operation == 14 || operation == 16 || operation == 18
                       || operation == 22 || operation == 23,
                   "the window is not changed, and its title not reported");
        }
    }
}

} // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    Input input{data, size};
    const std::size_t piece = input.take() % 8;
    const std::string_view bytes = input.rest();

    const std::string whole = TerminalFilter{}.filter(bytes);
    expectHarmless(whole);
    TerminalFilter filter;
    std::string pieced;
    inPieces(bytes, piece, [&](std::string_view part) {
        pieced += filter.filter(part);
        return false;
    });
    expect(pieced == whole, "cuts change nothing");

    const std::string name = printable(bytes);
    expect(validUtf8(name) == name && TerminalFilter{}.filter(name) == name
               && name.find_first_of("\x1b\r\n\a") == std::string::npos,
           "a printable name is one inert line");
    return 0;
}
