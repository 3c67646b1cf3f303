#include "engine/audit/Event.h"

#include "engine/base/Text.h"

#include <array>

namespace cordon {

std::string_view nameOf(Source source)
{
    constexpr std::array names{"agent", "user", "system"};
    return names.at(static_cast<std::size_t>(source));
}

std::string_view nameOf(Violation violation)
{
    constexpr std::array names{"", "egress", "file_write", "config_tamper", "protocol", "command"};
    return names.at(static_cast<std::size_t>(violation));
}

std::string_view nameOf(ApprovalStatus status)
{
    constexpr std::array names{"not_required", "approved", "denied", "expired"};
    return names.at(static_cast<std::size_t>(status));
}

std::string_view nameOf(ResultStatus status)
{
    constexpr std::array names{"success", "denied", "failed"};
    return names.at(static_cast<std::size_t>(status));
}

std::string newTraceId()
{
    return randomHex(16);
}

} // namespace cordon
