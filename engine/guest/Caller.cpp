#include "engine/guest/Caller.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/guest/ProcessLine.h"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sys/uio.h>

#include <array>
#include <bit>
#include <climits>
#include <cstring>

namespace cordon::guest {
namespace {

[[noreturn]] void throwUnreadable()
{
    throw Error{ErrorCode::InvalidInput, "cannot read a call's arguments"};
}

} // namespace

std::uint64_t Caller::argument(int index) const
{
    return m_call.data.args[index];
}

std::size_t Caller::read(std::uint64_t address, void* into, std::size_t size) const
{
    const iovec local{into, size};
    const iovec remote{std::bit_cast<void*>(address), size};
    const auto count = process_vm_readv(static_cast<pid_t>(m_call.pid), &local, 1, &remote, 1, 0);
    return count < 0 ? 0 : static_cast<std::size_t>(count);
}

std::string Caller::text(std::uint64_t address, std::size_t maxBytes) const
{
    std::string bytes;
    for (std::array<char, PATH_MAX> part{}; bytes.size() < maxBytes;) {
        const std::size_t count = read(address + bytes.size(), part.data(),
                                       std::min(part.size(), maxBytes - bytes.size()));
        if (count == 0)
            throwUnreadable();
        const std::size_t length = strnlen(part.data(), count);
        bytes.append(part.data(), length);
        if (length < count)
            break;
    }
    return bytes;
}

Caller::Words Caller::words(std::uint64_t address, std::size_t maxCount, std::size_t maxBytes) const
{
    Words words;
    for (std::array<std::uint64_t, 256> starts{}; address != 0;) {
        const std::size_t count = read(address, starts.data(), sizeof starts) / sizeof address;
        if (count == 0)
            throwUnreadable();
        for (std::size_t index = 0; index < count; ++index, address += sizeof address) {
            words.cut = maxBytes == 0 || (starts[index] != 0 && words.list.size() == maxCount);
            if (words.cut || starts[index] == 0)
                return words;
            const std::string word = text(starts[index], maxBytes);
            maxBytes -= word.size();
            words.list.push_back(validUtf8(word));
        }
    }
    return words;
}

Path Caller::path(int folderIndex, int pathIndex) const
{
    const Path given = text(argument(pathIndex), PATH_MAX);
    if (given.is_absolute())
        return given.lexically_normal();
    const Path base = read_symlink(folderLink(folderIndex));
    return given.empty() ? base : (base / given).lexically_normal();
}

Path Caller::route(int folderIndex, int pathIndex) const
{
    const std::string given = text(argument(pathIndex), PATH_MAX);
    for (const auto& [own, below] : {std::pair<std::string_view, const char*>{"/proc/self/", ""},
                                     {"/proc/thread-self/", ""},
                                     {"/dev/fd/", "fd"}}) {
        if (given.starts_with(own))
            return proc() / below / Path{given.substr(own.size())}.relative_path();
    }
    return given.empty() ? folderLink(folderIndex) : folderLink(folderIndex) / given;
}

std::string Caller::description() const
{
    return processLine(static_cast<int>(m_call.pid));
}

Path Caller::proc() const
{
    return "/proc/" + std::to_string(m_call.pid);
}

Path Caller::folderLink(int folderIndex) const
{
    const int folder = folderIndex < 0 ? AT_FDCWD : static_cast<int>(argument(folderIndex));
    return proc() / (folder == AT_FDCWD ? "cwd" : "fd/" + std::to_string(folder));
}

} // namespace cordon::guest
