#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>

namespace cordon {

using Duration = std::chrono::milliseconds;
using TimePoint = std::chrono::time_point<std::chrono::system_clock, Duration>;
/// Passed in wherever a test must move time.
using Clock = std::function<TimePoint()>;

[[nodiscard]] TimePoint systemNow();

/// RFC 3339 in UTC, with milliseconds: 2026-01-15T10:23:45.120Z.
[[nodiscard]] std::string formatTime(TimePoint time);
/// Reads what formatTime wrote. Throws on anything else.
[[nodiscard]] TimePoint parseTime(std::string_view text);

} // namespace cordon
