#pragma once

#include "engine/audit/Event.h"
#include "engine/audit/Record.h"
#include "engine/base/JsonFwd.h"

#include <memory>

namespace cordon {

/// What the log adds to an event.
struct Stamp {
    std::int64_t seq = 0;
    TimePoint time;
    std::string user;
};

/// The event in the public schema. Whatever the event holds, the result is valid UTF-8, and small
/// and shallow enough for an API message.
[[nodiscard]] std::shared_ptr<const Json> toJson(const Event& event, const Stamp& stamp);

/// One line of ASCII, so that an export is inert in a terminal and survives re-encoding.
[[nodiscard]] std::string payloadOf(const Json& event);
/// Text as an ASCII JSON string.
[[nodiscard]] std::string jsonString(std::string_view text);

[[nodiscard]] Subject subjectOf(const Json& event);
/// The leaf's fields that an event states: all but `counter` and `commitment`.
[[nodiscard]] Leaf leafOf(const Json& event);

} // namespace cordon
