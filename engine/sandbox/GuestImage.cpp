#include "engine/sandbox/GuestImage.h"

#include "engine/base/Text.h"
#include "engine/image/Shelf.h"
#include "engine/sandbox/Machinery.h"

namespace cordon {
namespace {

void tellOfAge(const Paths& paths, const Image& image, const Progress& progress)
{
    const Path told = paths.socketFolder() / ("old-image-" + image.id);
    const std::string today = formatTime(systemNow()).substr(0, 10);
    if (!image.isOld() || (exists(told) && readFile(told) == today))
        return;
    writeFile(told, today);
    const auto age = std::chrono::floor<std::chrono::days>(systemNow() - image.builtAt);
    progress("the image " + image.name + " is " + std::to_string(age.count())
             + " days old; for the updates since, run `" + image.renewal() + '`');
}

} // namespace

Image takeImage(const Paths& paths, const SandboxRecord& record, const Progress& progress)
{
    const SandboxPlaces places{paths, record.id};
    if (const auto build = pinnedBuild(places.systemImage))
        return describeImage(*build);
    if (is_symlink(places.systemImage)) {
        progress("the image that this sandbox's system was made over is gone from the cache, so "
                 "its changes now lie over a new one; packages that it installed may need mending");
    }
    if (const auto build = pinnedBuild(places.image);
        build && !isBuiltIn(record.image) && !findImage(paths, record.image))
        return describeImage(*build);
    Image image = ensureImage(paths, record.image, progress);
    pinBuild(image.folder, record.policy->sudo ? places.systemImage : places.image);
    tellOfAge(paths, image, progress);
    return image;
}

void addImageVariables(std::map<std::string, std::string>& variables, const Image& image,
                       const Spec& spec)
{
    if (image.environment.contains("PATH") && !spec.command.environment.contains("PATH"))
        variables["PATH"] = "/opt/agent/bin:" + image.environment.at("PATH");
    variables.insert(image.environment.begin(), image.environment.end());
}

std::string damagedImageAdvice(const std::string& name)
{
    return "\nIf that repeats, the image may be damaged: "
           + (isBuiltIn(name) || name.empty()
                  ? "run `" + trimmed("cordon image build --force " + name) + "`."
                  : "run `cordon image rm " + name + "`, and make it again.");
}

} // namespace cordon
