#include "engine/base/Resources.h"

#include "engine/base/Error.h"

#include <array>

namespace cordon {
namespace {

struct Resource {
    std::string_view name;
    std::string_view content;
};

constexpr std::array table{
#include "ResourceTable.inc"
};

} // namespace

std::string_view resource(std::string_view name)
{
    for (const Resource& entry : table) {
        if (entry.name == name)
            return entry.content;
    }
    throw Error{ErrorCode::NotFound, "no built-in file is named " + std::string{name}};
}

std::vector<std::string> resourcesIn(std::string_view folder)
{
    const std::string prefix = std::string{folder} + '/';
    std::vector<std::string> names;
    for (const Resource& entry : table) {
        if (entry.name.starts_with(prefix))
            names.emplace_back(entry.name);
    }
    return names;
}

} // namespace cordon
