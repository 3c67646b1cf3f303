#include "engine/proof/PlainFile.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/base/Utf8.h"
#include "engine/proof/Problem.h"

#include <fcntl.h>

namespace cordon {
namespace {

constexpr std::size_t chunkBytes = 256 << 10;

std::string_view bare(std::string_view text)
{
    constexpr std::string_view blanks = " \t\r\n";
    if (text.starts_with(byteOrderMark))
        text.remove_prefix(byteOrderMark.size());
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

} // namespace

PlainFile::PlainFile(const Path& path) : m_name{printable(path.string())}
{
    std::error_code failure;
    if (!std::filesystem::is_regular_file(path, failure)) {
        throw Error{failure ? ErrorCode::NotFound : ErrorCode::InvalidInput,
                    "cannot read " + m_name + ": "
                        + (failure ? failure.message() : "it is not a plain file")};
    }
    m_file = openFile(path, O_RDONLY | O_NONBLOCK);
    m_size = static_cast<std::size_t>(checked(lseek(m_file.get(), 0, SEEK_END), "read " + m_name));
}

std::string PlainFile::read(std::size_t offset, std::size_t count) const
{
    std::string bytes(std::min(count, m_size - offset), '\0');
    for (std::size_t done = 0; done < bytes.size();) {
        const auto got = checked(pread(m_file.get(), &bytes[done], bytes.size() - done,
                                       static_cast<off_t>(offset + done)),
                                 "read " + m_name);
        if (got == 0)
            throw Error{ErrorCode::Conflict, m_name + " shrank while it was being read"};
        done += static_cast<std::size_t>(got);
    }
    return bytes;
}

std::string PlainFile::text() const
{
    if (m_size > maxLineBytes)
        throw Error{ErrorCode::InvalidInput, "cannot read " + m_name + ": it is over 4 MiB"};
    return std::string{bare(read(0, m_size))};
}

std::string PlainFile::lastLine() const
{
    const std::string tail = read(m_size - std::min(m_size, maxLineBytes), maxLineBytes);
    const std::string_view text = bare(tail);
    return std::string{bare(text.substr(text.rfind('\n') + 1))};
}

std::string_view LineReader::next()
{
    std::string_view line;
    while (line.empty() && (m_start < m_buffer.size() || m_offset < m_file.size())) {
        ++m_number;
        std::size_t end = m_buffer.find('\n', m_start);
        while (end == std::string::npos && m_offset < m_file.size()) {
            m_buffer.erase(0, std::exchange(m_start, 0));
            const std::size_t searched = m_buffer.size();
            if (searched > PlainFile::maxLineBytes)
                throw Problem{"it is longer than 4 MiB, which no event is"};
            m_buffer += m_file.read(m_offset, chunkBytes);
            m_offset += m_buffer.size() - searched;
            end = m_buffer.find('\n', searched);
        }
        end = std::min(end, m_buffer.size());
        line = bare(std::string_view{m_buffer}.substr(m_start, end - m_start));
        m_start = end + 1;
    }
    return line;
}

} // namespace cordon
