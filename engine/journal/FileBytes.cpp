#include "engine/journal/FileBytes.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <sys/uio.h>

namespace cordon {
namespace {

constexpr std::uint64_t chunkBytes = 1 << 20;

bool isHole(const Fd& file, std::uint64_t offset, std::uint64_t size)
{
    const off_t data = lseek(file.get(), static_cast<off_t>(offset), SEEK_DATA);
    return data < 0 ? errno == ENXIO : static_cast<std::uint64_t>(data) >= offset + size;
}

} // namespace

Fd openEntry(const Tree& tree, std::string_view path)
{
    const auto status = tree.status(path);
    if (!status)
        return {};
    try {
        if (S_ISREG(status->st_mode))
            return tree.open(path, O_RDONLY | O_NONBLOCK);
    } catch (const Errno& failure) {
        if (failure.number != EACCES)
            throw;
    }
    return tree.open(path, O_PATH);
}

Fd openRegular(const Tree& tree, std::string_view path, int flags)
{
    Fd file = tree.open(path, flags | O_NONBLOCK, (flags & O_CREAT) != 0 ? 0600 : 0);
    if (!S_ISREG(statusOf(file).st_mode))
        throw Errno{EINVAL};
    return file;
}

std::string readAt(const Fd& file, std::uint64_t offset, std::uint64_t size)
{
    std::string bytes(size, '\0');
    std::size_t filled = 0;
    while (filled < size) {
        const auto count = orErrno(pread(file.get(), bytes.data() + filled, size - filled,
                                         static_cast<off_t>(offset + filled)));
        if (count == 0)
            break;
        filled += static_cast<std::size_t>(count);
    }
    bytes.resize(filled);
    return bytes;
}

void writeAt(const Fd& file, std::uint64_t offset, std::string_view bytes)
{
    while (!bytes.empty()) {
        const iovec part{const_cast<char*>(bytes.data()), bytes.size()};
        const auto count = static_cast<std::size_t>(
            orErrno(pwritev2(file.get(), &part, 1, static_cast<off_t>(offset), 0)));
        bytes.remove_prefix(count);
        offset += count;
    }
}

void copyBytes(const Fd& from, std::uint64_t fromOffset, const Fd& to, std::uint64_t toOffset,
               std::uint64_t size)
{
    for (std::uint64_t done = 0; done < size; done += chunkBytes) {
        const std::uint64_t wanted = std::min(chunkBytes, size - done);
        const bool isLast = done + wanted == size;
        if (!isLast && isHole(from, fromOffset + done, wanted))
            continue;
        const std::string chunk = readAt(from, fromOffset + done, wanted);
        if (chunk.size() != wanted)
            throw Errno{ENODATA};
        if (isLast || chunk.find_first_not_of('\0') != std::string::npos)
            writeAt(to, toOffset + done, chunk);
    }
}

} // namespace cordon
