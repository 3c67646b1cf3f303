#include "engine/image/Image.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/image/BuiltIn.h"
#include "engine/image/Shelf.h"

#include <algorithm>

namespace cordon {

std::string Image::renewal() const
{
    if (kind == Kind::BuiltIn)
        return "cordon image build --force" + (name == defaultImage ? "" : ' ' + name);
    return kind == Kind::Recipe ? "cordon image rm " + name
                                : "cordon image import --name " + name + ' ' + printable(source);
}

bool isBuiltIn(std::string_view name)
{
    return std::ranges::count(builtInImages, name) > 0;
}

Shelf imageShelf(const Paths& paths, const std::string& name)
{
    constexpr std::size_t maxNameBytes = 63;
    if (name.empty() || name.size() > maxNameBytes || std::isalnum(name[0]) == 0
        || name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._-") != std::string::npos) {
        throw Error{ErrorCode::InvalidInput,
                    '"' + printable(name.substr(0, 100))
                        + "\" cannot name an image: use up to 63 small letters, digits, dots, "
                          "dashes and underscores"};
    }
    if (name == defaultImage)
        return {paths.cache, "image", "cordon image build"};
    return {paths.cache, Path{"images"} / name,
            (isBuiltIn(name) ? "cordon image build " : "cordon image rm ") + name};
}

Image describeImage(Build build)
{
    const std::string shelf = build.folder.parent_path().filename();
    const bool isDefault = shelf == "image" && !build.facts.contains("source");
    Image image{.name = isDefault ? defaultImage : shelf,
                .id = build.folder.filename(),
                .folder = build.folder,
                .kernel = build.folder / "vmlinux",
                .modules = build.folder / "modules.cpio",
                .root = build.folder / "root.erofs",
                .builtAt = build.builtAt,
                .kernelRelease = build.facts["kernel"],
                .recipe = build.facts["recipe"],
                .source = build.facts["source"],
                .bytes = build.bytes};
    for (const std::string& line : split(build.facts["environment"], '\n'))
        image.environment[line.substr(0, line.find('='))] = line.substr(line.find('=') + 1);
    if (isBuiltIn(image.name)) {
        image.outdated = image.recipe != recipeDigest(image.name);
    } else if (build.facts.contains("base")) {
        image.kind = Image::Kind::Recipe;
        image.layer = build.folder / "layer.img";
    } else {
        image.kind = Image::Kind::Imported;
    }
    return image;
}

std::vector<std::string> imageNames(const Paths& paths)
{
    std::vector<std::string> names;
    std::error_code none;
    for (const auto& entry : std::filesystem::directory_iterator{paths.cache / "images", none})
        names.push_back(entry.path().filename());
    std::ranges::sort(names);
    names.insert(names.begin(), defaultImage);
    return names;
}

std::optional<Image> findImage(const Paths& paths, const std::string& name)
{
    if (const auto build = imageShelf(paths, name).current())
        return describeImage(*build);
    return std::nullopt;
}

Image buildImage(const Paths& paths, bool force, const Progress& progress, const std::string& name)
{
    if (!isBuiltIn(name)) {
        throw Error{ErrorCode::InvalidInput, "no built-in image is named \"" + printable(name)
                                                 + "\"; use default, vm or browser"};
    }
    bool rebuilt = false;
    Image image = describeImage(
        imageShelf(paths, name)
            .obtain([&](const Build& build) { return !force && !describeImage(build).outdated; },
                    [&](const Path& draft) {
                        rebuilt = true;
                        return buildFromDebian(name, draft, progress);
                    },
                    progress));
    image.rebuilt = rebuilt;
    return image;
}

Image ensureImage(const Paths& paths, const std::string& name, const Progress& progress)
{
    if (const auto image = findImage(paths, name))
        return *image;
    if (!isBuiltIn(name)) {
        throw Error{ErrorCode::NotFound, "no image is named " + name
                                             + "; `cordon image ls` lists them, and `cordon image "
                                               "import` adds one"};
    }
    progress(name == defaultImage
                 ? "there is no guest image yet, so it is built now, which takes a few minutes"
                 : "the " + name + " image is built now, which takes a few minutes");
    return buildImage(paths, false, progress, name);
}

} // namespace cordon
