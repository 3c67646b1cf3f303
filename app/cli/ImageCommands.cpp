#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "app/cli/Typed.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"

namespace cordon::cli {
namespace {

using Kind = Parameter::Kind;

int buildImage(const Arguments& arguments)
{
    const std::string name = asciiLower(arguments.value("NAME", "default"));
    const Json image = connectToEngine().call(
        "image.build", {{"force", arguments.has("--force")}, {"name", name}});
    const std::string which = name == "default" ? "the guest image" : "the " + name + " image";
    const std::string facts =
        "Linux " + textOf(image, "kernel") + ", " + sizeText(image.at("bytes"));
    return report(arguments, image,
                  image.at("rebuilt").get<bool>()
                      ? which + " is ready (" + facts + ")"
                      : which + " is already built (" + facts
                            + "); --force builds it again from Debian's newest packages");
}

int importImage(const Arguments& arguments)
{
    Json params{{"source", arguments.value("SOURCE", ".")},
                {"folder", absolutePath(".")},
                {"while_connected", true}};
    if (arguments.has("--name"))
        params["name"] = arguments.value("--name");
    const Json image = connectToEngine().call("image.import", params);
    const std::string name = image.at("name");
    return report(arguments, image,
                  "imported " + name + " (" + sizeText(image.at("bytes"))
                      + "); use it with `cordon run --image " + name + "`, or as `base = \"" + name
                      + "\"` under [image] in .cordon.toml");
}

std::vector<std::string> imageRow(const Json& image)
{
    if (image.at("id").is_null()) {
        return {image.at("name"), textOf(image, "kind"),
                image.at("problem").is_null() ? "on first use" : "damaged", "-",
                textOf(image, "problem")};
    }
    return {image.at("name"), image.at("kind"), minuteText(image.at("built_at")),
            sizeText(image.at("bytes")), textOf(image, "source")};
}

int listImages(const Arguments& arguments)
{
    const Json images = connectToEngine().call("image.list").at("images");
    printListing(arguments, images, {"NAME", "KIND", "BUILT (UTC)", "SIZE", "FROM"}, imageRow);
    for (const Json& image : images) {
        if (image.value("old", false) && !arguments.has("--json")) {
            say(textOf(image, "name") + " is more than a week old; for the updates since, run `"
                + textOf(image, "renewal") + '`');
        }
    }
    return 0;
}

int removeImage(const Arguments& arguments)
{
    const Json image = connectToEngine().call("image.remove", {{"name", arguments.value("NAME")}});
    return report(arguments, image,
                  "removed " + textOf(image, "name")
                      + (image.at("in_use").get<bool>()
                             ? "; a sandbox still uses its files, which `cordon prune` frees once "
                               "that is gone"
                             : ""));
}

} // namespace

void addImageCommands(Commands& commands)
{
    commands.push_back(
        {"image build",
         "Build a guest's kernel and root from Debian's packages",
         {{"NAME", Kind::Optional, "default, vm or browser"},
          {"--force", Kind::Flag, "Build even if the image exists, to get Debian's updates"},
          jsonFlag},
         buildImage});
    commands.push_back(
        {"image import",
         "Import an OCI image",
         {{"SOURCE", Kind::Optional,
           "A registry's image, an OCI folder or archive, or a devcontainer.json (default: this "
           "project's)"},
          {"--name", Kind::Optional, "What to call it", "NAME"},
          jsonFlag},
         importImage});
    commands.push_back({"image ls", "List the images", {jsonFlag}, listImages});
    commands.push_back({"image rm",
                        "Remove an image",
                        {{"NAME", Kind::Required, "An image of `cordon image ls`"}, jsonFlag},
                        removeImage});
}

} // namespace cordon::cli
