#include "engine/ssh/SshWire.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"

#include <arpa/inet.h>

namespace cordon {

std::string sshNumber(std::uint32_t number)
{
    return std::string{bytesOf(htonl(number))};
}

std::string sshString(std::string_view bytes)
{
    return sshNumber(static_cast<std::uint32_t>(bytes.size())).append(bytes);
}

std::uint32_t SshReader::number()
{
    std::uint32_t number = 0;
    take(sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
    return ntohl(number);
}

std::uint64_t SshReader::longNumber()
{
    const std::uint64_t high = number();
    return high << 32 | number();
}

void SshReader::requireEnd() const
{
    if (!m_rest.empty())
        throw Error{ErrorCode::Protocol, "an SSH message goes on past its end"};
}

std::string_view SshReader::take(std::size_t count)
{
    if (count > m_rest.size())
        throw Error{ErrorCode::Protocol, "an SSH message is cut short"};
    const std::string_view taken = m_rest.substr(0, count);
    m_rest.remove_prefix(count);
    return taken;
}

} // namespace cordon
