#include "engine/catalog/ImageMethods.h"

#include "engine/agents/CacheJobs.h"
#include "engine/api/ApiServer.h"
#include "engine/base/OrNull.h"
#include "engine/base/Text.h"
#include "engine/image/Derived.h"
#include "engine/image/Shelf.h"
#include "engine/image/Tools.h"

namespace cordon {
namespace {

Json toJson(const Image& image)
{
    constexpr std::array kinds{"built-in", "imported", "recipe"};
    return {{"name", image.name},
            {"kind", kinds.at(static_cast<std::size_t>(image.kind))},
            {"source", orNull(image.source)},
            {"id", image.id},
            {"built_at", formatTime(image.builtAt)},
            {"kernel", image.kernelRelease},
            {"bytes", image.layer.empty() ? image.bytes : diskUse({image.layer}).at(0)},
            {"old", image.isOld()},
            {"renewal", image.renewal()},
            {"outdated", image.outdated},
            {"rebuilt", image.rebuilt}};
}

Json listImages(const Paths& paths)
{
    std::vector<std::string> names{builtInImages.begin(), builtInImages.end()};
    std::ranges::remove_copy_if(imageNames(paths), std::back_inserter(names), isBuiltIn);
    Json images = Json::array();
    for (const std::string& name : names) {
        Json row{{"name", name},
                 {"kind", isBuiltIn(name) ? Json("built-in") : Json{}},
                 {"id", nullptr},
                 {"problem", nullptr}};
        try {
            if (const auto image = findImage(paths, name))
                row.update(toJson(*image));
            else if (!isBuiltIn(name))
                continue;
        } catch (const Error& problem) {
            row["problem"] = problem.what();
        }
        images.push_back(std::move(row));
    }
    return {{"images", images}};
}

Json removeImage(const Paths& paths, const std::string& name)
{
    const Shelf shelf = imageShelf(paths, name);
    const auto last = shelf.currentIfSound();
    if (!shelf.retire()) {
        throw Error{ErrorCode::NotFound,
                    "no image is named " + name + "; `cordon image ls` lists them"};
    }
    shelf.clear();
    return {{"name", name}, {"removed", true}, {"in_use", last && exists(last->folder)}};
}

std::string imageNameIn(const Call& call, const std::string& otherwise)
{
    return asciiLower(call.params().value("name", otherwise));
}

Event imageEvent(const char* action, const std::string& name)
{
    return {
        .source = Source::User, .action = action, .resourceType = "image", .resourceName = name};
}

} // namespace

void addImageMethods(ApiServer& server, const CacheJobs& jobs, Worker& worker, const Paths& paths)
{
    server.add("image.build", Role::Operator, [jobs, paths](const Call& call) {
        const bool force = call.params().value("force", false);
        const std::string name = imageNameIn(call, defaultImage);
        jobs.run(call, imageEvent("image.build", name), "rebuilt", [=](const Progress& progress) {
            return toJson(buildImage(paths, force, progress, name));
        });
    });
    server.add("image.import", Role::Operator, [jobs, paths](const Call& call) {
        ImportSource source = importSourceOf(trimmed(call.params().at("source").get<std::string>()),
                                             call.params().value("folder", "/"));
        source.name = imageNameIn(call, source.name);
        jobs.run(
            call, imageEvent("image.import", source.name), "rebuilt",
            [=](const Progress& progress) { return toJson(importImage(paths, source, progress)); });
    });
    server.add("image.remove", Role::Operator, [jobs, paths](const Call& call) {
        const std::string name = imageNameIn(call, "");
        jobs.run(call, imageEvent("image.remove", name), "removed",
                 [=](const Progress&) { return removeImage(paths, name); });
    });
    server.add("image.get", Role::Observer, [paths](const Call& call) {
        const auto image = findImage(paths);
        call.reply({{"image", image ? toJson(*image) : Json{}}});
    });
    server.add("image.list", Role::Observer, [&worker, paths](const Call& call) {
        call.replyFrom(worker, [paths] { return listImages(paths); });
    });
}

} // namespace cordon
