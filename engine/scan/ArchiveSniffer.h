#pragma once

#include <string>
#include <string_view>

namespace cordon {

/// Knows by their first bytes the formats in which a scan would see nothing.
class ArchiveSniffer {
public:
    /// With `parts`, also at the start of each part of a multipart body.
    explicit ArchiveSniffer(bool parts) : m_parts{parts} {}

    /// Words such as "a zip archive" for what these bytes begin, or else none.
    [[nodiscard]] std::string_view take(std::string_view bytes);

private:
    bool m_parts;
    bool m_done = false;
    /// A body starts as a part does.
    std::string m_window = "\r\n\r\n";
};

} // namespace cordon
