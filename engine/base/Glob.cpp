#include "engine/base/Glob.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"

#include <fnmatch.h>

#include <algorithm>
#include <clocale>
#include <cwctype>

#include <boost/locale/encoding_utf.hpp>

namespace cordon {
namespace {

constexpr std::string_view anyFolders = "**";

std::string fold(std::string_view text)
{
    if (std::ranges::all_of(text, [](char byte) { return byte > 0; }))
        return asciiLower(text);
    // By way of upper case, so that the long s and the Kelvin sign meet s and k.
    static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    if (unicode == nullptr)
        throwSystemError("load the C.UTF-8 locale");
    using boost::locale::conv::utf_to_utf;
    std::wstring letters = utf_to_utf<wchar_t>(validUtf8(text));
    for (wchar_t& letter : letters)
        letter = static_cast<wchar_t>(
            towlower_l(towupper_l(static_cast<wint_t>(letter), unicode), unicode));
    return utf_to_utf<char>(letters);
}

} // namespace

FoldedPath foldPath(std::string_view path)
{
    FoldedPath parts = split(fold(path), '/');
    std::erase(parts, ".");
    return parts;
}

Glob Glob::atAnyDepth(std::string_view pattern)
{
    return {pattern, foldPath("**/" + std::string{pattern})};
}

Glob Glob::fromRoot(std::string_view pattern)
{
    return {pattern, foldPath(pattern)};
}

Glob Glob::asUserWrote(std::string_view pattern)
{
    const bool anchored = pattern.find('/') < pattern.size() - 1;
    return anchored ? fromRoot(pattern) : atAnyDepth(pattern);
}

Glob Glob::literal(std::string_view path)
{
    return {path, split(escape(fold(path)), '/')};
}

std::string Glob::escape(std::string_view text)
{
    std::string escaped;
    for (const char letter : text) {
        if (std::string_view{"*?[\\"}.find(letter) != std::string_view::npos)
            escaped += '\\';
        escaped += letter;
    }
    return escaped;
}

bool Glob::anyCovers(const std::vector<Glob>& globs, std::string_view path)
{
    const FoldedPath folded = globs.empty() ? FoldedPath{} : foldPath(path);
    return std::ranges::any_of(
        globs, [&](const Glob& glob) { return glob.reach(folded) == Reach::Covers; });
}

Glob::Reach Glob::reach(const FoldedPath& path) const
{
    // The positions in the pattern that the path so far can have reached. Following them all at
    // once keeps the work linear, however many ** there are.
    std::vector<char> reached(m_parts.size() + 1);
    const auto skipEmptyFolders = [&] {
        for (std::size_t at = 0; at < m_parts.size(); ++at) {
            if (reached[at] != 0 && m_parts[at] == anyFolders)
                reached[at + 1] = 1;
        }
    };
    reached[0] = 1;
    skipEmptyFolders();
    for (auto name = path.begin(); name != path.end() && reached.back() == 0; ++name) {
        for (std::size_t at = m_parts.size(); at-- > 0;) {
            if (reached[at] == 0 || m_parts[at] == anyFolders)
                continue;
            reached[at] = 0;
            if (fnmatch(m_parts[at].c_str(), name->c_str(), 0) == 0)
                reached[at + 1] = 1;
        }
        skipEmptyFolders();
    }
    if (reached.back() != 0)
        return Reach::Covers;
    const auto firstName =
        std::ranges::find_if(m_parts, [](const auto& part) { return part != anyFolders; });
    const auto beyond = reached.begin() + (firstName - m_parts.begin()) + 1;
    return std::find(beyond, reached.end(), 1) != reached.end() ? Reach::Leads : Reach::None;
}

} // namespace cordon
