#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cordon::guest {

/// The guest's own address. Addresses here are in host byte order.
constexpr std::uint32_t ownAddress = 0xc6120001; // 198.18.0.1, of a range kept for benchmarks.

/// The guest's DNS. Every name gets a stand-in address, which a connection turns back into the
/// name, so no lookup ever leaves the guest.
class StandIns {
public:
    /// The response to a query, or nothing for one that is malformed.
    [[nodiscard]] std::optional<std::string> answer(std::string_view query);

    /// The name that an address stands for, or else the address as text.
    [[nodiscard]] std::string hostFor(std::uint32_t address) const;

private:
    [[nodiscard]] std::optional<std::uint32_t> addressFor(const std::string& name);

    std::map<std::string, std::uint32_t> m_addresses;
    std::vector<std::string> m_names;
};

} // namespace cordon::guest
