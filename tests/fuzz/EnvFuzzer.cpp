// What a guest makes of a masked .env file, and of its agent's settings.

#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/home/SettingsFile.h"
#include "engine/masks/MaskedText.h"
#include "tests/fuzz/Input.h"

using namespace cordon;
using namespace cordon::test;

namespace {

void editEnv(std::string_view typed)
{
    const IsShown never = [](const std::string&, std::string_view) { return false; };
    const std::string real = "TOKEN=" + secret + "\nURL=postgres://me:" + secret + "@db/shop\n";
    const std::vector<Assignment> known = assignmentsIn(real);
    std::string edited;
    for (const char letter : typed) {
        const bool isPlaceholder = letter == '^' || letter == '~';
        edited += isPlaceholder ? known.at(letter == '^' ? 0 : 1).placeholders.at(0)
                                : std::string{letter};
    }
    accepts([&] {
        const std::string written = unmaskedText(edited, real, never).written;
        expect(!showsSecret(maskedText(written, never)), "no edit makes a secret show");
    });
}

void editSettings(const char* path, std::string_view typed)
{
    const SettingsFile file{.path = path, .freeKeys = {{"theme"}, {"projects", "*", "seen"}}};
    Json values;
    if (!accepts([&] { values = file.parse(typed); }))
        return;
    const Json kept = file.merged(Json::object(), Json::object(), values, Keeping::Free);
    expect(file.guardedPart(kept) == file.guardedPart(Json::object()),
           "nothing guarded is kept unasked");
    std::ignore = file.print(values);
}

} // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    Input input{data, size};
    if (input.knowsSecret())
        return 0;
    const int kind = input.take() % 4;
    if (kind < 2)
        editEnv(input.rest());
    else
        editSettings(kind == 2 ? "settings.json" : "config.toml", input.rest());
    return 0;
}
