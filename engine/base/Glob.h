#pragma once

#include <string>
#include <vector>

namespace cordon {

/// A path's components in one letter case, as a filesystem that ignores case would compare them.
using FoldedPath = std::vector<std::string>;
[[nodiscard]] FoldedPath foldPath(std::string_view path);

/// A pattern of `*`, `?`, `[...]` and `**` that also covers whatever lies below a match.
class Glob {
public:
    enum class Reach {
        None,
        /// The path is a folder that the pattern names on the way to what it covers.
        Leads,
        Covers,
    };

    [[nodiscard]] static Glob atAnyDepth(std::string_view pattern);
    [[nodiscard]] static Glob fromRoot(std::string_view pattern);
    /// As in .gitignore: from the root if it has a slash before its end, else at any depth.
    [[nodiscard]] static Glob asUserWrote(std::string_view pattern);
    /// Exactly this path.
    [[nodiscard]] static Glob literal(std::string_view path);

    /// A pattern that matches this text alone.
    [[nodiscard]] static std::string escape(std::string_view text);

    [[nodiscard]] static bool anyCovers(const std::vector<Glob>& globs, std::string_view path);

    [[nodiscard]] Reach reach(const FoldedPath& path) const;
    [[nodiscard]] const std::string& text() const { return m_text; }

private:
    Glob(std::string_view text, FoldedPath parts) : m_text{text}, m_parts{std::move(parts)} {}

    std::string m_text;
    FoldedPath m_parts;
};

} // namespace cordon
