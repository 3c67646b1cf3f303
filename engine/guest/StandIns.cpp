#include "engine/guest/StandIns.h"

#include "engine/base/Bytes.h"
#include "engine/base/Text.h"

#include <arpa/inet.h>
#include <arpa/nameser.h>

#include <array>

namespace cordon::guest {
namespace {

using namespace std::string_view_literals;

constexpr std::uint32_t firstStandIn = ownAddress + 1;
constexpr std::size_t maxNames = 131000;

// A pointer to the question's name, type A, class IN, five minutes, four bytes.
constexpr std::string_view recordStart = "\xc0\x0c\0\1\0\1\0\0\1\x2c\0\4"sv;

} // namespace

std::optional<std::string> StandIns::answer(std::string_view query)
{
    const auto* start = unsignedOf(query);
    if (query.size() <= NS_HFIXEDSZ || query.substr(4, 2) != "\0\1"sv)
        return std::nullopt;
    std::array<char, NS_MAXDNAME> name{};
    const int nameBytes = ns_name_uncompress(start, start + query.size(), start + NS_HFIXEDSZ,
                                             name.data(), name.size());
    const auto questionEnd = static_cast<std::size_t>(NS_HFIXEDSZ + nameBytes + NS_QFIXEDSZ);
    if (nameBytes < 0 || questionEnd > query.size())
        return std::nullopt;

    // Any other type has no records, so that clients settle on IPv4.
    const bool wantsAddress = query.substr(questionEnd - NS_QFIXEDSZ, 2) == "\0\1"sv;
    const auto address = wantsAddress ? addressFor(asciiLower(name.data())) : std::nullopt;

    std::string response{query.substr(0, questionEnd)};
    response.replace(2, 10, "\x81\x80\0\1\0\0\0\0\0\0"sv);
    if (address) {
        const std::uint32_t bytes = htonl(*address);
        response[7] = 1;
        response += recordStart;
        response.append(reinterpret_cast<const char*>(&bytes), sizeof bytes);
    }
    return response;
}

std::string StandIns::hostFor(std::uint32_t address) const
{
    if (address - firstStandIn < m_names.size())
        return m_names[address - firstStandIn];
    const in_addr bytes{htonl(address)};
    std::array<char, INET_ADDRSTRLEN> text{};
    return inet_ntop(AF_INET, &bytes, text.data(), text.size());
}

std::optional<std::uint32_t> StandIns::addressFor(const std::string& name)
{
    if (const auto found = m_addresses.find(name); found != m_addresses.end())
        return found->second;
    if (m_names.size() >= maxNames)
        return std::nullopt;
    m_names.push_back(name);
    return m_addresses[name] = firstStandIn + static_cast<std::uint32_t>(m_names.size() - 1);
}

} // namespace cordon::guest
