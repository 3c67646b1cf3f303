#include "engine/files/Fuse.h"

#include "engine/base/Error.h"
#include "engine/wire/Protocol.h"

namespace cordon {

std::string_view FuseRequest::takeBytes(std::size_t count)
{
    if (count > m_rest.size())
        throw Error{ErrorCode::Protocol, "a file request is cut short"};
    const std::string_view bytes = m_rest.substr(0, count);
    m_rest.remove_prefix(count);
    return bytes;
}

std::string FuseRequest::takeText()
{
    std::string text{takeBytes(m_rest.find('\0'))};
    takeBytes(1);
    return text;
}

std::string FuseRequest::takeName()
{
    std::string name = takeText();
    if (name.empty() || name == "." || name == ".." || name.find('/') != std::string::npos)
        throw Error{ErrorCode::Protocol, "a file request names a path instead of an entry"};
    return name;
}

std::string fuseMessage(std::uint64_t request, int error, std::string_view body)
{
    const fuse_out_header header{static_cast<std::uint32_t>(sizeof header + body.size()), error,
                                 request};
    std::string message{bytesOf(header)};
    return message += body;
}

fuse_attr attributesOf(const Stat& status)
{
    const auto wide = [](auto value) { return static_cast<std::uint64_t>(value); };
    const auto narrow = [](auto value) { return static_cast<std::uint32_t>(value); };
    return {.ino = status.st_ino,
            .size = wide(status.st_size),
            .blocks = wide(status.st_blocks),
            .atime = wide(status.st_atim.tv_sec),
            .mtime = wide(status.st_mtim.tv_sec),
            .ctime = wide(status.st_ctim.tv_sec),
            .atimensec = narrow(status.st_atim.tv_nsec),
            .mtimensec = narrow(status.st_mtim.tv_nsec),
            .ctimensec = narrow(status.st_ctim.tv_nsec),
            .mode = status.st_mode,
            .nlink = narrow(status.st_nlink),
            .uid = guestUserId,
            .gid = guestUserId,
            // Programs size their buffers by this, and each write is a round trip.
            .blksize = 128 * 1024};
}

} // namespace cordon
