#include "engine/image/Shelf.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"

#include <fcntl.h>
#include <sys/file.h>

namespace cordon {
namespace {

namespace fs = std::filesystem;

constexpr int formatVersion = 1;
constexpr auto manifestName = "current.json";
constexpr auto ownManifestName = "build.json";
// A cache holds nothing secret, and may be shared. Its top folder decides who can read it.
constexpr mode_t readableFile = 0644;
constexpr mode_t readableFolder = 0755;

/// Unlike a format from the future, damage is cured by building again.
class Damage : public Error {
public:
    Damage(const Path& file, const std::string& state, const std::string& remedy)
        : Error{ErrorCode::Storage, file.string() + " is " + state + "; run `" + remedy + "`"}
    {
    }
};

void setMode(const Path& path, mode_t mode)
{
    fs::permissions(path, static_cast<fs::perms>(mode));
}

std::vector<Path> entriesOf(const Path& folder)
{
    return {fs::directory_iterator{folder}, fs::directory_iterator{}};
}

Build readBuild(const Path& shelf, const Json& manifest, const std::string& remedy)
{
    Build build{.folder = shelf / manifest.at("build").get<std::string>(),
                .builtAt = TimePoint{Duration{manifest.at("built_at_ms").get<std::int64_t>()}},
                .facts = manifest.at("facts").get<Shelf::Facts>()};
    for (const auto& [name, bytes] : manifest.at("files").items()) {
        const Path file = build.folder / name;
        if (!fs::exists(file))
            throw Damage{file, "missing", remedy};
        if (fs::file_size(file) != bytes.get<std::uintmax_t>())
            throw Damage{file, "truncated or damaged", remedy};
        build.bytes += bytes.get<std::uintmax_t>();
    }
    return build;
}

/// A build knows of each link to it by a link back.
Path pinOf(const Path& link)
{
    return link / "pins" / std::to_string(fs::hash_value(link));
}

} // namespace

bool isPinned(const Path& folder)
{
    std::error_code none;
    return std::ranges::any_of(fs::directory_iterator{folder / "pins", none},
                               [&](const auto& pin) { return fs::equivalent(pin, folder, none); });
}

void pinBuild(const Path& folder, const Path& link)
{
    unpinBuild(link);
    fs::create_directory_symlink(folder, link);
    // Who cannot write to the cache cannot remove from it either.
    std::error_code readOnly;
    fs::create_directory(folder / "pins", readOnly);
    fs::create_symlink(link, pinOf(link), readOnly);
}

void unpinBuild(const Path& link)
{
    std::error_code absent;
    fs::remove(pinOf(link), absent);
    fs::remove(link, absent);
}

std::optional<Build> pinnedBuild(const Path& link)
try {
    const Path folder = fs::read_symlink(link);
    return readBuild(folder.parent_path(), readStoredJson(folder / ownManifestName, formatVersion),
                     "");
} catch (const std::exception&) {
    return std::nullopt;
}

Shelf::Shelf(const Path& cache, const Path& name, std::string remedy)
    : m_cache{fs::weakly_canonical(cache)}, m_folder{m_cache / name}, m_remedy{std::move(remedy)}
{
}

std::optional<Build> Shelf::current() const
{
    const Path file = m_folder / manifestName;
    if (!fs::exists(file))
        return std::nullopt;
    const Json manifest = Json::parse(readFile(file), nullptr, false);
    if (!manifest.contains("version"))
        throw Damage{file, "damaged", m_remedy};
    try {
        return readBuild(m_folder, readStoredJson(file, formatVersion), m_remedy);
    } catch (const Json::exception&) {
        throw Damage{file, "damaged", m_remedy};
    }
}

std::optional<Build> Shelf::currentIfSound() const
{
    try {
        return current();
    } catch (const Damage&) {
        return std::nullopt;
    }
}

Build Shelf::obtain(const Acceptable& acceptable, const Builder& builder,
                    const Progress& progress) const
{
    if (const auto build = currentIfSound(); build && acceptable(*build))
        return *build;
    const Fd held = lock(progress);
    if (const auto build = currentIfSound(); build && acceptable(*build))
        return *build;

    sweep();
    const Path draft = m_folder / ("draft-" + randomHex(6));
    try {
        if (const auto facts = builder(makePrivateFolder(draft)))
            publish(draft, *facts);
    } catch (...) {
        removeTree(draft);
        throw;
    }
    sweep();
    return current().value();
}

Fd Shelf::lock(const Progress& progress) const
{
    makePrivateFolder(m_cache);
    Path folder = m_cache;
    for (const Path& part : m_folder.lexically_relative(m_cache)) {
        folder /= part;
        if (!fs::exists(folder))
            setMode(makePrivateFolder(folder), readableFolder);
    }
    const Path file = m_folder / "lock";
    if (Fd held = openFile(file, O_RDWR | O_CREAT); flock(held.get(), LOCK_EX | LOCK_NB) == 0)
        return held;
    progress("Waiting for another build in " + m_folder.string());
    return lockFile(file);
}

void Shelf::publish(const Path& draft, const Facts& facts) const
{
    Json files = Json::object();
    for (const Path& entry : entriesOf(draft)) {
        if (fs::is_directory(entry)) {
            removeTree(entry);
            continue;
        }
        setMode(entry, readableFile);
        const std::string action = "save " + entry.string();
        checked(fsync(openFile(entry, O_RDONLY).get()), action);
        files[entry.filename()] = fs::file_size(entry);
    }
    const std::string name = randomHex(6);
    setMode(draft, readableFolder);
    fs::rename(draft, m_folder / name);

    const Json manifest{{"version", formatVersion},
                        {"build", name},
                        {"built_at_ms", systemNow().time_since_epoch().count()},
                        {"files", files},
                        {"facts", facts}};
    for (const Path& file : {m_folder / name / ownManifestName, m_folder / manifestName}) {
        replaceFile(file, dumpJson(manifest) + '\n', readableFile);
        setMode(file, readableFile);
    }
}

std::vector<Path> Shelf::builds() const
{
    std::vector<Path> folders = fs::exists(m_folder) ? entriesOf(m_folder) : std::vector<Path>{};
    std::erase_if(folders, [](const Path& entry) { return !fs::is_directory(entry); });
    return folders;
}

std::vector<Path> Shelf::unused() const
{
    const auto inUse = currentIfSound();
    std::vector<Path> folders = builds();
    std::erase_if(folders, [&](const Path& entry) {
        return (inUse && entry == inUse->folder) || isPinned(entry);
    });
    return folders;
}

void Shelf::clear() const
{
    if (unused().empty())
        return;
    const Fd held = lock([this](const std::string&) {
        throw Error{ErrorCode::Conflict, m_folder.filename().string() + " is being built"};
    });
    std::ranges::for_each(unused(), removeTree);
}

bool Shelf::retire() const
{
    return fs::remove(m_folder / manifestName);
}

/// Under the lock, so any draft is that of a builder that was killed.
void Shelf::sweep() const
{
    const std::string boot = readFile("/proc/sys/kernel/random/boot_id");
    for (const Path& entry : unused()) {
        const Path mark = entry / "replaced-in-boot";
        const bool isDraft = entry.filename().string().starts_with("draft-");
        if (isDraft || (fs::exists(mark) && readFile(mark) != boot))
            removeTree(entry);
        else if (!fs::exists(mark))
            replaceFile(mark, boot);
    }
}

} // namespace cordon
