#include "engine/image/Derived.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Resources.h"
#include "engine/base/Text.h"
#include "engine/image/Shelf.h"
#include "engine/image/Tools.h"

#include <re2/re2.h>

namespace cordon {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view recipePrefix = "recipe-";

[[noreturn]] void refuseImport(const std::string& reason)
{
    throw Error{ErrorCode::InvalidInput, reason};
}

std::string imageNameFrom(const std::string& words)
{
    std::string name = asciiLower(words.substr(0, 63));
    RE2::GlobalReplace(&name, "[^a-z0-9._]+", "-");
    RE2::GlobalReplace(&name, "^[^a-z0-9]+|[^a-z0-9]+$", "");
    return name;
}

ImportSource inRegistry(const std::string& reference)
{
    const std::string tagged = reference.substr(0, reference.find('@'));
    return {"docker://" + reference, imageNameFrom(tagged.substr(tagged.rfind('/') + 1))};
}

/// A project's file may name nothing on this machine, so its image is always a registry's.
ImportSource fromDevContainer(const Path& file)
{
    constexpr std::size_t maxBytes = 1 << 20;
    const std::string place = printable(file.native());
    if (!fs::is_regular_file(file))
        refuseImport(place + " is not a plain file");
    // Its JSON may have comments, which the parser skips, and commas before a closing bracket.
    static const RE2 lastComma{
        R"re(("(?:[^"\\]|\\.)*"|//.*|/\*(?s:.*?)\*/)|,((?:\s|//.*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*[\]}]))re",
        RE2::Latin1};
    std::string text = readFile(file, maxBytes);
    RE2::GlobalReplace(&text, lastComma, R"(\1\2)");
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
        refuseImport(place + " is saved as UTF-16; save it as UTF-8");
    Json settings;
    try {
        settings = Json::parse(text, nullptr, true, true);
    } catch (const Json::exception& error) {
        const std::string words = error.what();
        refuseImport(place + " is not JSON:" + printable(words.substr(words.find(']') + 1)));
    }
    if (!settings.contains("image") || !settings["image"].is_string()
        || trimmed(settings["image"].get<std::string>()).empty()) {
        refuseImport(place
                     + " names no \"image\". Cordon builds no Dockerfile or Compose file; put "
                       "their steps under [image] in .cordon.toml");
    }
    return inRegistry(trimmed(settings["image"].get<std::string>()));
}

void shareFiles(std::initializer_list<Path> files, const Path& draft)
{
    for (const Path& file : files) {
        std::error_code otherOwner;
        fs::create_hard_link(file, draft / file.filename(), otherOwner);
        if (otherOwner)
            copyTree(file, draft / file.filename());
    }
}

std::string variablesOf(const Json& configuration)
{
    const std::string architecture = configuration.value("architecture", "amd64");
    if (architecture != "amd64")
        refuseImport("the image is for " + printable(architecture) + ", and guests are amd64");
    std::string lines;
    for (const Json& entry : configuration.value("/config/Env"_json_pointer, Json{})) {
        const std::string variable = entry;
        if (RE2::FullMatch(variable, R"(\w+=[^\n\x00]*)"))
            lines += variable + '\n';
    }
    return lines;
}

bool isNeverKept(const Build& /*build*/)
{
    return false;
}

} // namespace

ImportSource importSourceOf(const std::string& typed, const Path& folder)
{
    std::string transport;
    std::string file;
    std::string tag;
    if (RE2::FullMatch(typed, "(oci|oci-archive|docker-archive):([^:]+)(.*)", &transport, &file,
                       &tag)) {
        const Path path = (folder / file / "").lexically_normal().parent_path();
        return {transport + ':' + path.string() + tag, imageNameFrom(path.stem().string() + tag)};
    }
    if (RE2::FullMatch(typed, "docker://(.+)", &file))
        return inRegistry(file);
    const Path path = (folder / typed / "").lexically_normal().parent_path();
    if (typed.empty() || !fs::exists(path)) {
        if (!RE2::FullMatch(typed, R"([A-Za-z0-9][\w.:/@-]*)") || typed.ends_with(".json")
            || typed.ends_with(".tar"))
            refuseImport('"' + printable(typed) + "\" is neither a file nor an image's name");
        return inRegistry(typed);
    }
    if (path.extension() == ".json")
        return fromDevContainer(path);
    if (!fs::is_directory(path) || fs::exists(path / "oci-layout"))
        return {(fs::is_directory(path) ? "oci:" : "oci-archive:") + path.string(),
                imageNameFrom(path.stem())};
    for (const char* name :
         {".devcontainer/devcontainer.json", ".devcontainer.json", "devcontainer.json"}) {
        if (fs::exists(path / name))
            return fromDevContainer(path / name);
    }
    refuseImport(printable(path.native()) + " is no OCI image, and has no devcontainer.json");
}

Image importImage(const Paths& paths, const ImportSource& source, const Progress& progress)
{
    if (isBuiltIn(source.name) || source.name.starts_with(recipePrefix))
        refuseImport("the name " + source.name + " is Cordon's own; choose another with --name");
    const Shelf shelf = imageShelf(paths, source.name);
    for (const char* tool : {"skopeo", "umoci"})
        std::ignore = requireProgram(tool, tool);
    requireNamespaces();
    const Image own = ensureImage(paths, defaultImage, progress);
    const auto fetch = [&](const Path& draft) {
        const Path script = makePrivateFolder(draft / "recipe") / "import.sh";
        writeFile(script, resource("images/import.sh"));
        runInNamespaces("import " + printable(source.reference),
                        {"bash", script, source.reference, draft}, std::nullopt, progress);
        shareFiles({own.kernel, own.modules}, draft);
        return Shelf::Facts{
            {"source", source.reference},
            {"kernel", own.kernelRelease},
            {"environment", variablesOf(parseJson(readFile(draft / "config.json")))}};
    };
    Image image = describeImage(shelf.obtain(isNeverKept, fetch, progress));
    image.rebuilt = true;
    return image;
}

std::string recipeImageName(const std::string& digest)
{
    return std::string{recipePrefix} + digest.substr(0, 16);
}

Image storeRecipeImage(const Paths& paths, const std::string& digest, const Image& base,
                       const Path& disk, const Path& workspace)
{
    const auto store = [&](const Path& draft) {
        shareFiles({base.kernel, base.modules, base.root}, draft);
        copyTree(disk, draft / "layer.img");
        std::string variables;
        for (const auto& [name, value] : base.environment)
            variables += name + '=' + value + '\n';
        return Shelf::Facts{{"recipe", digest},
                            {"base", base.name},
                            {"source", validUtf8(workspace.native())},
                            {"kernel", base.kernelRelease},
                            {"environment", variables}};
    };
    return describeImage(imageShelf(paths, recipeImageName(digest))
                             .obtain(isNeverKept, store, [](const std::string&) {}));
}

} // namespace cordon
