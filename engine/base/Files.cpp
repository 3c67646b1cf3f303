#include "engine/base/Files.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <array>

namespace cordon {

namespace fs = std::filesystem;

Fd openFile(const Path& path, int flags, mode_t mode)
{
    const std::string action = "open " + path.string();
    return Fd{checked(::open(path.c_str(), flags | O_CLOEXEC, mode), action)};
}

std::string readAll(int descriptor, std::string_view what, std::size_t maxBytes)
{
    const std::string action = "read " + std::string{what};
    std::string content;
    std::array<char, 16384> buffer{};
    while (const auto count = checked(
               TEMP_FAILURE_RETRY(read(descriptor, buffer.data(), buffer.size())), action)) {
        content.append(buffer.data(), static_cast<std::size_t>(count));
        if (content.size() > maxBytes) {
            throw Error{ErrorCode::InvalidInput, "cannot " + action + ": it is larger than "
                                                     + std::to_string(maxBytes) + " bytes"};
        }
    }
    return content;
}

std::string readFile(const Path& path, std::size_t maxBytes)
{
    return readAll(openFile(path, O_RDONLY).get(), path.string(), maxBytes);
}

void writeAll(int descriptor, std::string_view bytes)
{
    while (!bytes.empty()) {
        const auto count = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
        bytes.remove_prefix(static_cast<std::size_t>(checked(count, "write")));
    }
}

void writeFile(const Path& path, std::string_view content, mode_t mode)
{
    writeAll(openFile(path, O_WRONLY | O_CREAT | O_TRUNC, mode).get(), content);
}

void replaceFile(const Path& path, std::string_view content, mode_t mode)
{
    const Path draft = path.string() + '.' + randomHex(4);
    try {
        const Fd file = openFile(draft, O_WRONLY | O_CREAT | O_EXCL, mode);
        writeAll(file.get(), content);
        checked(fsync(file.get()), "save " + path.string());
        fs::rename(draft, path);
    } catch (...) {
        unlink(draft.c_str());
        throw;
    }
    const Fd folder = openFile(fs::absolute(path).parent_path(), O_RDONLY | O_DIRECTORY);
    checked(fsync(folder.get()), "save " + path.string());
}

Path makePrivateFolder(const Path& path)
{
    std::error_code failure;
    if (fs::create_directories(path, failure))
        fs::permissions(path, fs::perms::owner_all, failure);
    if (failure) {
        throw Error{ErrorCode::System,
                    "cannot create the folder " + path.string() + ": " + failure.message()};
    }
    return path;
}

void removeTree(const Path& path)
{
    const auto unlock = [](const Path& folder) {
        if (fs::is_directory(fs::symlink_status(folder)))
            fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add);
    };
    if (fs::is_directory(fs::symlink_status(path))) {
        unlock(path);
        for (const auto& entry : fs::recursive_directory_iterator{path})
            unlock(entry.path());
    }
    fs::remove_all(path);
}

bool isWithin(const Path& path, const Path& folder)
{
    const Path relative = path.lexically_normal().lexically_relative(folder.lexically_normal());
    return !relative.empty() && *relative.begin() != "..";
}

Fd lockFile(const Path& path)
{
    Fd file = openFile(path, O_RDONLY | O_CREAT);
    checked(TEMP_FAILURE_RETRY(flock(file.get(), LOCK_EX)), "lock " + path.string());
    return file;
}

} // namespace cordon
