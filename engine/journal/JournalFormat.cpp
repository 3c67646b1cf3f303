#include "engine/journal/JournalFormat.h"

#include "engine/base/Error.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <climits>

namespace cordon {
namespace {

constexpr std::uint64_t maxChecksummedBytes = 256 << 10;
constexpr std::size_t maxRecordBytes = 8 * PATH_MAX;

/// FNV-1a. It tells a user's edit from none, and need not resist forgery.
std::uint64_t checksumOf(std::string_view bytes)
{
    std::uint64_t sum = 0xcbf29ce484222325;
    for (const char byte : bytes)
        sum = (sum ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    return sum;
}

void put(std::string& bytes, std::uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        bytes += static_cast<char>(number | 0x80);
    bytes += static_cast<char>(number);
}

void put(std::string& bytes, const std::string& text)
{
    put(bytes, text.size());
    bytes += text;
}

void put(std::string& bytes, const FileState& state)
{
    put(bytes, state.mode);
    if (!state.exists())
        return;
    for (const std::uint64_t number :
         {state.inode, state.size, static_cast<std::uint64_t>(state.modified.tv_sec),
          static_cast<std::uint64_t>(state.modified.tv_nsec), state.checksum,
          static_cast<std::uint64_t>(state.copy), state.offset})
        put(bytes, number);
    put(bytes, state.target);
}

struct Malformed {};

struct Decoder {
    std::string_view rest;

    std::uint64_t number(std::uint64_t most = UINT64_MAX)
    {
        std::uint64_t value = 0;
        for (int shift = 0; shift < 64 && !rest.empty(); shift += 7) {
            const auto byte = static_cast<unsigned char>(rest.front());
            rest.remove_prefix(1);
            value |= std::uint64_t{byte & 0x7fU} << shift;
            if (byte < 0x80 && value <= most)
                return value;
            if (byte < 0x80)
                break;
        }
        throw Malformed{};
    }

    template <typename Enum>
    Enum upTo(Enum last)
    {
        return static_cast<Enum>(number(static_cast<std::uint64_t>(last)));
    }

    std::string text()
    {
        const std::uint64_t size = number(PATH_MAX + NAME_MAX);
        std::string value{rest.substr(0, size)};
        if (value.size() != size || value.find('\0') != std::string::npos)
            throw Malformed{};
        rest.remove_prefix(size);
        return value;
    }

    std::string path()
    {
        std::string value = text();
        const std::string framed = '/' + value + '/';
        for (const char* odd : {"//", "/./", "/../"}) {
            if (!value.empty() && framed.find(odd) != std::string::npos)
                throw Malformed{};
        }
        return value;
    }

    FileState state()
    {
        const auto mode = static_cast<mode_t>(number(S_IFMT | ALLPERMS));
        if (mode == 0)
            return {};
        return {mode,
                number(),
                number(INT64_MAX),
                {static_cast<time_t>(number()), static_cast<long>(number(999'999'999))},
                number(),
                {},
                upTo(FileState::Copy::InUndo),
                number(INT64_MAX)};
    }

    FileState stateWithTarget()
    {
        FileState value = state();
        if (value.exists())
            value.target = text();
        return value;
    }

    JournalRecord record()
    {
        return {upTo(JournalRecord::Type::Failed),
                number(INT64_MAX),
                {upTo(HostChange::Kind::Exchange), path(), path()},
                stateWithTarget(),
                stateWithTarget()};
    }
};

} // namespace

bool FileState::hasTimeOf(const FileState& other) const
{
    return modified.tv_sec == other.modified.tv_sec && modified.tv_nsec == other.modified.tv_nsec;
}

bool FileState::matches(const FileState& other) const
{
    if (((mode ^ other.mode) & ~setIdBits) != 0 || target != other.target)
        return false;
    if (!isFile())
        return true;
    return size == other.size
           && (checksum != 0 && other.checksum != 0 ? checksum == other.checksum
                                                    : hasTimeOf(other));
}

FileState stateOf(const Fd& file, bool withChecksum)
{
    if (!file)
        return {};
    const Stat status = statusOf(file);
    FileState state{status.st_mode, status.st_ino, static_cast<std::uint64_t>(status.st_size),
                    status.st_mtim};
    if (S_ISLNK(state.mode)) {
        std::array<char, PATH_MAX> target{};
        const auto size = orErrno(readlinkat(file.get(), "", target.data(), target.size()));
        state.target.assign(target.data(), static_cast<std::size_t>(size));
    }
    if (withChecksum && state.isFile() && state.size <= maxChecksummedBytes
        && (fcntl(file.get(), F_GETFL) & O_PATH) == 0)
        state.checksum = checksumOf(readAt(file, 0, state.size));
    return state;
}

FileState stateAt(const Tree& tree, std::string_view path, bool withChecksum)
{
    if (withChecksum)
        return stateOf(openEntry(tree, path), true);
    const auto status = tree.status(path);
    if (!status)
        return {};
    return {status->st_mode,
            status->st_ino,
            static_cast<std::uint64_t>(status->st_size),
            status->st_mtim,
            0,
            S_ISLNK(status->st_mode) ? tree.readLink(path) : ""};
}

std::string encode(const JournalRecord& record)
{
    std::string bytes;
    put(bytes, static_cast<std::uint64_t>(record.type));
    put(bytes, record.step);
    put(bytes, static_cast<std::uint64_t>(record.change.kind));
    put(bytes, record.change.path);
    put(bytes, record.change.from);
    put(bytes, record.state);
    put(bytes, record.source);
    return bytes;
}

std::uint64_t readRecords(const Fd& file, std::uint64_t offset,
                          const std::function<void(JournalRecord&)>& visit)
{
    try {
        while (offset < maxJournalLogBytes) {
            const std::string chunk = readAt(file, offset, 4 * maxRecordBytes);
            const std::size_t reserve = chunk.size() == 4 * maxRecordBytes ? maxRecordBytes : 0;
            if (chunk.empty())
                break;
            for (Decoder decoder{chunk}; decoder.rest.size() > reserve;) {
                const std::size_t left = decoder.rest.size();
                JournalRecord record = decoder.record();
                offset += left - decoder.rest.size();
                visit(record);
            }
        }
    } catch (const Malformed&) {
        return offset;
    }
    return offset;
}

bool checkJournalHeader(const Fd& log)
{
    const std::string header = readAt(log, 0, journalHeader.size() + 1);
    if (!header.empty() && header != std::string{journalHeader} + '\n'
        && header != std::string{journalHeader} + '!')
        throw Error{ErrorCode::Storage, "the undo data is damaged, or from a newer Cordon"};
    return !header.ends_with('!');
}

bool isAtOrBelow(std::string_view path, std::string_view folder)
{
    return folder.empty()
           || (path.starts_with(folder)
               && (path.size() == folder.size() || path[folder.size()] == '/'));
}

} // namespace cordon
