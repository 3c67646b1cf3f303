#include "engine/base/Time.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"

#include <array>
#include <charconv>
#include <ctime>

namespace cordon {
namespace {

constexpr const char* secondsFormat = "%Y-%m-%dT%H:%M:%S.";

} // namespace

TimePoint systemNow()
{
    return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

std::string formatTime(TimePoint time)
{
    const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
    const std::time_t epoch = seconds.time_since_epoch().count();
    std::tm fields{};
    gmtime_r(&epoch, &fields);
    std::array<char, 40> text{};
    const std::size_t length = std::strftime(text.data(), text.size(), secondsFormat, &fields);
    const std::string milliseconds = std::to_string(1000 + (time - seconds).count()).substr(1);
    return std::string{text.data(), length} + milliseconds + 'Z';
}

TimePoint parseTime(std::string_view text)
{
    const std::string copy{text};
    std::tm fields{};
    int milliseconds = 0;
    if (const char* rest = strptime(copy.c_str(), secondsFormat, &fields))
        std::from_chars(rest, copy.data() + copy.size(), milliseconds);
    const TimePoint time{std::chrono::seconds{timegm(&fields)} + Duration{milliseconds}};
    if (formatTime(time) != text) {
        throw Error{ErrorCode::InvalidInput,
                    '"' + printable(text) + "\" is not a time like 2026-01-15T10:23:45.120Z"};
    }
    return time;
}

} // namespace cordon
