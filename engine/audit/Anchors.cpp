#include "engine/audit/Anchors.h"

#include "engine/audit/Snapshot.h"
#include "engine/audit/Store.h"
#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Stored.h"

#include <charconv>

namespace cordon {
namespace {

namespace fs = std::filesystem;

constexpr int version = 1;
constexpr std::size_t maxHandedOut = 100;

struct Remembered {
    std::vector<Anchor> anchors;
    std::vector<std::int64_t> handedOut;
};

Path anchorsFile(const Paths& paths)
{
    return auditFolder(paths) / "anchors.json";
}

Path stampsFolder(const Paths& paths)
{
    return auditFolder(paths) / "stamps";
}

Path stampFile(const Paths& paths, std::int64_t size)
{
    return stampsFolder(paths) / (std::to_string(size) + ".json");
}

Remembered recall(const Paths& paths)
{
    if (!fs::exists(anchorsFile(paths)))
        return {};
    return readStored(anchorsFile(paths), version, [](const Json& stored) {
        Remembered remembered;
        for (const Json& anchor : stored.at("anchors"))
            remembered.anchors.push_back(anchorFrom(anchor));
        stored.at("handed_out").get_to(remembered.handedOut);
        return remembered;
    });
}

void change(const Paths& paths, const std::function<void(Remembered&)>& step)
{
    const Fd turn = lockFile(auditFolder(paths) / "anchors.lock");
    Remembered remembered = recall(paths);
    step(remembered);
    Json anchors = Json::array();
    for (const Anchor& anchor : remembered.anchors)
        anchors.push_back(toJson(anchor));
    writeStoredJson(anchorsFile(paths), version,
                    {{"anchors", anchors}, {"handed_out", remembered.handedOut}});
}

} // namespace

void recordAnchor(const Paths& paths, const Anchor& anchor)
{
    change(paths, [&](Remembered& remembered) {
        const Path file = stampFile(paths, anchor.checkpoint.size);
        if (anchor.kind == Anchor::Kind::Stamped && !fs::exists(file)) {
            makePrivateFolder(stampsFolder(paths));
            writeStoredJson(file, version, toJson(anchor));
        }
        std::erase_if(remembered.anchors, [&anchor](const Anchor& older) {
            return older.kind == anchor.kind && older.place == anchor.place;
        });
        remembered.anchors.push_back(anchor);
    });
}

std::vector<Anchor> latestAnchors(const Paths& paths)
{
    std::vector<Anchor> anchors = recall(paths).anchors;
    std::ranges::sort(anchors, std::greater{},
                      [](const Anchor& anchor) { return anchor.checkpoint.size; });
    return anchors;
}

std::optional<Anchor> firstStampOver(const Paths& paths, std::int64_t seq)
{
    std::int64_t first = 0;
    std::error_code none;
    for (const auto& entry : fs::directory_iterator{stampsFolder(paths), none}) {
        const std::string name = entry.path().filename();
        std::int64_t size = 0;
        std::from_chars(name.data(), name.data() + name.size(), size);
        if (size >= seq && (first == 0 || size < first) && entry.path() == stampFile(paths, size))
            first = size;
    }
    if (first == 0)
        return std::nullopt;
    return readStored(stampFile(paths, first), version, anchorFrom);
}

void recordHandedOut(const Paths& paths, std::int64_t size)
{
    change(paths, [size](Remembered& remembered) {
        std::erase(remembered.handedOut, size);
        remembered.handedOut.push_back(size);
        if (remembered.handedOut.size() > maxHandedOut)
            remembered.handedOut.erase(remembered.handedOut.begin());
    });
}

std::vector<std::int64_t> sizesHandedOut(const Paths& paths)
{
    return recall(paths).handedOut;
}

std::optional<std::string> rootAt(Snapshot& log, std::int64_t size)
{
    if (size < log.pruned() || size > log.head().size)
        return std::nullopt;
    MerkleTree tree;
    skipTo(size, tree, log.database());
    return tree.root();
}

} // namespace cordon
