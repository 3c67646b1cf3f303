#include "engine/policy/Field.h"

#include <re2/re2.h>

namespace cordon {
namespace {

std::string checkedPackage(const std::string& typed)
{
    static const RE2 form{R"([a-z0-9][a-z0-9+.-]+(=[A-Za-z0-9+.:~-]+)?)"};
    const std::size_t version = std::min(typed.find('='), typed.size());
    const std::string package = asciiLower(typed.substr(0, version)) + typed.substr(version);
    if (!RE2::FullMatch(package, form))
        throw Error{ErrorCode::InvalidInput,
                    '"' + printable(typed) + "\" is not the name of one Debian package"};
    return package;
}

std::string checkedStep(std::string command)
{
    if (command.empty() || command.find('\0') != std::string::npos)
        throw Error{ErrorCode::InvalidInput, "expected a shell command"};
    return command;
}

std::string checkedInput(const std::string& typed)
{
    const Path path = Path{typed}.lexically_normal();
    if (!path.has_filename() || path.is_absolute() || *path.begin() == ".."
        || typed.find('\0') != std::string::npos)
        throw Error{ErrorCode::InvalidInput, "expected a file's path from the workspace's root"};
    return path;
}

} // namespace

Policy::Recipe readRecipe(const Field& table)
{
    Policy::Recipe recipe;
    const auto into = [](std::vector<std::string>& list) {
        return [&list](const Field&, std::string item) { list.push_back(std::move(item)); };
    };
    for (const Field& field : table.members()) {
        if (field.name == "base")
            recipe.base = field.read(asciiLower, R"("browser")");
        else if (field.name == "packages")
            field.readEach(checkedPackage, R"("jq")", into(recipe.packages));
        else if (field.name == "setup")
            field.readEach(checkedStep, R"("npm install -g pnpm")", into(recipe.setup));
        else
            field.readEach(checkedInput, R"("requirements.txt")", into(recipe.inputs));
    }
    return recipe;
}

} // namespace cordon
