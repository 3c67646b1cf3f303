#pragma once

#include "engine/base/Time.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cordon {

/// The sandbox that an event concerns. With an empty `id`, it concerns none.
struct Subject {
    /// The controls that really held.
    struct Checks {
        bool networkPolicyApplied = false;
        bool fileWriteRestricted = false;
        bool configLocked = false;
    };

    std::string id;
    std::string name;
    std::string project;
    std::string runtime;
    std::string isolationLevel;
    std::string agentId;
    Checks checks;
};

enum class Source { Agent, User, System };
enum class Violation { None, Egress, FileWrite, ConfigTamper, Protocol, Command };
enum class ApprovalStatus { NotRequired, Approved, Denied, Expired };
enum class ResultStatus { Success, Denied, Failed };

/// The words of the event schema. Violation::None is the empty string.
[[nodiscard]] std::string_view nameOf(Source source);
[[nodiscard]] std::string_view nameOf(Violation violation);
[[nodiscard]] std::string_view nameOf(ApprovalStatus status);
[[nodiscard]] std::string_view nameOf(ResultStatus status);

/// Something that happened. The log adds its number, its time and the user.
struct Event {
    Subject subject;
    Source source = Source::System;
    std::string action;
    std::string resourceType;
    std::string resourceName;
    /// A JSON object's text. Anything else is kept as the member "unparsed".
    std::string inputParams = "{}";
    Violation violation = Violation::None;
    ResultStatus result = ResultStatus::Success;
    std::string output;
    ApprovalStatus approvalStatus = ApprovalStatus::NotRequired;
    std::string approvalBy;
    std::optional<TimePoint> approvalTime;
    /// Made up if empty.
    std::string traceId;
    /// The warden's own counter for this sandbox, or 0. An event at or below the highest that the
    /// log holds for the sandbox's id is skipped, so a warden may resend what was not confirmed.
    std::uint64_t reportNumber = 0;
    /// Names another of the sandbox's processes, which has a counter of its own.
    std::string reporter;
};

/// 32 hex digits, as in W3C Trace Context.
[[nodiscard]] std::string newTraceId();

} // namespace cordon
