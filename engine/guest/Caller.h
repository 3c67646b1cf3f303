#pragma once

#include "engine/base/Files.h"

#include <vector>

struct seccomp_notif;

namespace cordon::guest {

/// The process that made a call, while it waits.
class Caller {
public:
    struct Words {
        /// As UTF-8.
        std::vector<std::string> list;
        bool cut = false;
    };

    explicit Caller(const seccomp_notif& call) : m_call{call} {}

    [[nodiscard]] std::uint64_t argument(int index) const;
    /// How many bytes could be read.
    std::size_t read(std::uint64_t address, void* into, std::size_t size) const;
    /// At most `maxBytes` of a C string. Throws if it cannot be read.
    [[nodiscard]] std::string text(std::uint64_t address, std::size_t maxBytes) const;
    /// A vector such as argv. Throws if it cannot be read.
    [[nodiscard]] Words words(std::uint64_t address, std::size_t maxCount,
                              std::size_t maxBytes) const;

    /// The path in these two arguments, as it is shown. -1 is the current folder.
    [[nodiscard]] Path path(int folderIndex, int pathIndex) const;
    /// The same, spelled so that it leads this process where it leads the caller.
    [[nodiscard]] Path route(int folderIndex, int pathIndex) const;
    [[nodiscard]] std::string description() const;
    [[nodiscard]] Path proc() const;

private:
    [[nodiscard]] Path folderLink(int folderIndex) const;

    const seccomp_notif& m_call;
};

} // namespace cordon::guest
