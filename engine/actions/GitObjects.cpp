#include "engine/actions/GitObjects.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/Text.h"

#include <fcntl.h>
#include <openssl/evp.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

namespace cordon {
namespace {

/// In bytes handled. Meanwhile the warden does nothing else.
constexpr std::uint64_t maxEffort = 256 << 20;
constexpr std::uint64_t effortOfCall = 512;
constexpr std::size_t maxPacks = 128;
constexpr std::size_t maxListedFiles = 8 * maxPacks;
constexpr std::size_t maxCachedBytes = 4 << 20;
constexpr std::array<std::string_view, 5> typeNames{"", "commit", "tree", "blob", "tag"};

void requireReadable(bool holds)
{
    if (!holds)
        throw Error{ErrorCode::Protocol, "a git object cannot be read"};
}

Fd openIfRegular(const Path& path)
{
    Fd file{::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC)};
    struct stat status{};
    return file && fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode) ? std::move(file)
                                                                              : Fd{};
}

bool isDelta(const PackEntry& entry)
{
    return entry.type == GitType::OffsetDelta || entry.type == GitType::IdDelta;
}

} // namespace

GitObjects::GitObjects(const std::vector<Path>& folders, const std::vector<PackEntry>& sent,
                       std::size_t idBytes)
    : m_idBytes{idBytes}
{
    for (const Path& folder : folders) {
        addStore(folder / ".git/objects");
        addStore(folder / "objects");
    }
    addSent(sent);
}

void GitObjects::addStore(const Path& folder)
{
    std::error_code failure;
    if (!is_directory(folder, failure))
        return;
    m_stores.push_back(folder);
    std::filesystem::directory_iterator entry{folder / "pack", failure};
    for (std::size_t seen = 0; entry != end(entry) && seen < maxListedFiles;
         ++seen, entry.increment(failure)) {
        Path file = entry->path();
        if (file.extension() != ".idx" || m_packs.size() == maxPacks)
            continue;
        if (Fd index = openIfRegular(file))
            m_packs.push_back({file.replace_extension(".pack"), std::move(index)});
    }
}

void GitObjects::addSent(const std::vector<PackEntry>& sent)
{
    std::map<std::uint64_t, std::string> ids;
    std::size_t keptBytes = 0;
    for (auto entry = sent.begin(); entry != sent.end() && keptBytes < maxCachedBytes; ++entry) {
        try {
            Object object{entry->type, entry->content};
            if (isDelta(*entry)) {
                const auto base =
                    read(entry->type == GitType::IdDelta ? entry->baseId : ids[entry->baseOffset]);
                if (!base)
                    continue;
                object = {base->type, applyDelta(base->content, entry->content)};
            }
            keptBytes += object.content.size();
            const std::string& id = ids[entry->offset] = idOf(object);
            m_sent[id] = std::move(object);
        } catch (const Error&) {
            continue;
        }
    }
}

bool GitObjects::spend(std::uint64_t effort)
{
    m_effort += effort;
    return m_effort < maxEffort;
}

std::optional<GitObjects::Object> GitObjects::read(const std::string& id)
try {
    requireReadable(id.size() == m_idBytes && spend(effortOfCall));
    if (const auto sent = m_sent.find(id); sent != m_sent.end()) {
        requireReadable(spend(sent->second.content.size()));
        return sent->second;
    }
    std::optional<Object> object;
    for (auto pack = m_packs.begin(); !object && pack != m_packs.end(); ++pack)
        object = readPacked(*pack, id);
    for (auto store = m_stores.begin(); !object && store != m_stores.end(); ++store)
        object = readLoose(*store, id);
    return object && idOf(*object) == id ? object : std::nullopt;
} catch (const Error&) {
    return {};
}

std::optional<GitObjects::Object> GitObjects::readLoose(const Path& store, const std::string& id)
{
    const std::string hex = toHex(id);
    const Fd file = openIfRegular(store / hex.substr(0, 2) / hex.substr(2));
    if (!spend(effortOfCall) || !file)
        return {};
    const std::string whole = inflateAt(file, 0);
    const auto* const name = std::ranges::find(typeNames, whole.substr(0, whole.find(' ')));
    return Object{static_cast<GitType>(name - typeNames.begin()),
                  whole.substr(whole.find('\0') + 1)};
}

std::optional<GitObjects::Object> GitObjects::readPacked(const Pack& pack, const std::string& id)
{
    const auto offset = offsetIn(pack, id);
    const Fd file = offset ? openIfRegular(pack.file) : Fd{};
    return file ? std::optional{readEntry(pack, file, *offset)} : std::nullopt;
}

/// An index has a head, 256 running counts by first byte, the sorted ids, a checksum and an offset
/// for each, and the offsets that need more than 31 bits.
std::optional<std::uint64_t> GitObjects::offsetIn(const Pack& pack, const std::string& id)
{
    constexpr std::uint64_t countsAt = 8;
    constexpr std::uint64_t idsAt = countsAt + 256 * 4;
    constexpr std::uint64_t isLarge = 1U << 31;
    const auto numberAt = [&](std::uint64_t at) { return bigEndian(readAt(pack.index, at, 4)); };
    const std::uint64_t first = static_cast<unsigned char>(id.front());
    std::uint64_t low = first == 0 ? 0 : numberAt(countsAt + (first - 1) * 4);
    for (std::uint64_t high = numberAt(countsAt + first * 4); low < high;) {
        const std::uint64_t middle = (low + high) / 2;
        const int order = readAt(pack.index, idsAt + middle * m_idBytes, m_idBytes).compare(id);
        if (order == 0) {
            const std::uint64_t count = numberAt(idsAt - 4);
            const std::uint64_t offsetsAt = idsAt + count * (m_idBytes + 4);
            const std::uint64_t offset = numberAt(offsetsAt + middle * 4);
            return offset < isLarge
                       ? offset
                       : bigEndian(
                             readAt(pack.index, offsetsAt + count * 4 + (offset - isLarge) * 8, 8));
        }
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return {};
}

GitObjects::Object GitObjects::readEntry(const Pack& pack, const Fd& file, std::uint64_t offset)
{
    std::vector<PackEntry> deltas;
    std::size_t deltaBytes = 0;
    Object object;
    for (;;) {
        if (const auto known = m_recent.find({&pack, offset}); known != m_recent.end()) {
            object = known->second;
            break;
        }
        const std::string head = readAt(file, offset, 64);
        std::string_view rest = head;
        auto entry = PackEntry::takeHead(rest, offset, m_idBytes);
        requireReadable(entry && entry->size <= maxGitObjectBytes);
        entry->content = inflateAt(file, offset + head.size() - rest.size());
        if (!isDelta(*entry)) {
            object = {entry->type, std::move(entry->content)};
            break;
        }
        deltaBytes += entry->content.size() + sizeof(PackEntry);
        requireReadable(deltaBytes <= maxGitObjectBytes);
        offset = entry->type == GitType::IdDelta ? offsetIn(pack, entry->baseId).value_or(0)
                                                 : entry->baseOffset;
        deltas.push_back(std::move(*entry));
    }
    for (auto delta = deltas.rbegin(); delta != deltas.rend(); ++delta) {
        if (m_recentBytes > maxCachedBytes) {
            m_recent.clear();
            m_recentBytes = 0;
        }
        m_recentBytes += object.content.size() + effortOfCall;
        m_recent[{&pack, std::exchange(offset, delta->offset)}] = object;
        object.content = applyDelta(object.content, delta->content);
        requireReadable(spend(object.content.size()));
    }
    return object;
}

/// Less at the file's end.
std::string GitObjects::readAt(const Fd& file, std::uint64_t offset, std::size_t count)
{
    std::string bytes(count, '\0');
    const ssize_t got = pread(file.get(), bytes.data(), count, static_cast<off_t>(offset));
    requireReadable(spend(effortOfCall + count) && got >= 0);
    bytes.resize(static_cast<std::size_t>(got));
    return bytes;
}

std::string GitObjects::inflateAt(const Fd& file, std::uint64_t offset)
{
    GitInflater inflater;
    std::string content;
    while (!inflater.ended()) {
        const std::string bytes = readAt(file, offset, 1024);
        requireReadable(!bytes.empty());
        offset += bytes.size();
        std::string_view rest = bytes;
        for (std::string_view piece; !(piece = inflater.next(rest)).empty();) {
            content += piece;
            requireReadable(spend(piece.size()) && content.size() <= maxGitObjectBytes);
        }
    }
    return content;
}

std::string GitObjects::idOf(const Object& object)
{
    const auto type = static_cast<std::size_t>(object.type);
    requireReadable(type < typeNames.size() && spend(object.content.size()));
    const std::string whole = std::string{typeNames.at(type)} + ' '
                              + std::to_string(object.content.size()) + '\0' + object.content;
    std::string id(EVP_MAX_MD_SIZE, '\0');
    requireReadable(EVP_Digest(whole.data(), whole.size(), writableOf(id), nullptr,
                               m_idBytes == 20 ? EVP_sha1() : EVP_sha256(), nullptr)
                    == 1);
    id.resize(m_idBytes);
    return id;
}

} // namespace cordon
