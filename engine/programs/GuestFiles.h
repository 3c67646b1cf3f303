#pragma once

#include "engine/programs/OwnSandboxes.h"

namespace cordon {

/// A sandbox's files. The guest itself opens them, so every gate applies. A relative path starts at
/// the workspace. Calls block, and throw NotFound, InvalidInput or Forbidden.
class GuestFiles {
public:
    static constexpr std::size_t maxListingBytes = 16 << 20;

    struct Entry {
        enum class Kind { File, Folder, Link, Other };

        Kind kind = Kind::Other;
        /// Absolute.
        std::string path;
        std::uint64_t size = 0;
        unsigned mode = 0;
        /// As `ls -l` has it.
        std::string permissions;
        std::string owner, group;
        TimePoint modified;
        std::string linkTarget;
    };

    GuestFiles(OwnSandboxes& sandboxes, std::string label, std::stop_token stop = {});

    /// Up to `maxBytes` from `offset`, in pieces.
    void read(const std::string& path, const std::function<void(std::string_view)>& take,
              std::uint64_t offset = 0, std::uint64_t maxBytes = INT64_MAX) const;
    /// Makes the folders above it. Returns Cordon's notices, as Result::noticesText() does.
    std::string write(const std::string& path, std::string_view content) const;
    [[nodiscard]] Entry describe(const std::string& path) const;
    /// Sorted by path.
    [[nodiscard]] std::vector<Entry> list(const std::string& folder, int depth) const;
    /// With those above it. False if it was there.
    bool makeFolder(const std::string& path) const;
    void move(const std::string& from, const std::string& to) const;
    /// A missing path is no error.
    void remove(const std::string& path, bool withContents) const;
    /// `mode` is in octal digits.
    void setMode(const std::string& path, const std::string& mode) const;

private:
    GuestCommand::Result run(const std::string& script, const std::vector<std::string>& arguments,
                             GuestCommand command = {}) const;
    [[nodiscard]] std::vector<Entry> find(const std::string& path, int from, int to) const;

    OwnSandboxes& m_sandboxes;
    std::string m_label;
    std::stop_token m_stop;
};

} // namespace cordon
