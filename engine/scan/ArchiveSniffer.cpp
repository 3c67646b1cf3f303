#include "engine/scan/ArchiveSniffer.h"

#include <algorithm>
#include <array>

namespace cordon {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view partStart = "\r\n\r\n";
constexpr std::size_t maxMagicBytes = 8;

constexpr std::array<std::pair<std::string_view, std::string_view>, 13> formats{{
    {"\x1f\x8b\x08", "a gzip archive"},
    {"PK\x03\x04", "a zip archive"},
    {"\xfd\x37zXZ\0"sv, "an xz archive"},
    {"\x28\xb5\x2f\xfd", "a zstd archive"},
    {"BZh91AY&", "a bzip2 archive"},
    {"\x04\x22\x4d\x18", "an LZ4 archive"},
    {"7z\xbc\xaf\x27\x1c", "a 7z archive"},
    {"Rar!\x1a\x07", "a RAR archive"},
    {"!<arch>\n", "an ar archive"},
    {"PACK\0\0\0"sv, "a git pack"},
    {"# v2 git", "a git bundle"},
    {"\xff\xfe", "UTF-16 text"},
    {"\xfe\xff", "UTF-16 text"},
}};

} // namespace

std::string_view ArchiveSniffer::take(std::string_view bytes)
{
    if (m_done)
        return {};
    m_window += m_parts ? bytes : bytes.substr(0, maxMagicBytes);
    const std::string_view window = m_window;
    for (std::size_t at = 0; at != std::string_view::npos;
         at = m_parts ? window.find(partStart, at + 1) : std::string_view::npos) {
        for (const auto& [magic, words] : formats) {
            if (window.substr(at).starts_with(partStart)
                && window.substr(at + partStart.size()).starts_with(magic)) {
                m_done = true;
                return words;
            }
        }
    }
    constexpr std::size_t neededBytes = partStart.size() + maxMagicBytes;
    m_done = !m_parts && m_window.size() >= neededBytes;
    m_window.erase(0, m_window.size() - std::min(m_window.size(), neededBytes));
    return {};
}

} // namespace cordon
