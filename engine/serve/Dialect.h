#pragma once

// What the two makers' APIs share.

#include "engine/base/Error.h"
#include "engine/serve/Jobs.h"
#include "engine/serve/WebCall.h"

namespace cordon {

struct Served {
    Leases& leases;
    Jobs& jobs;
    /// "127.0.0.1:8080".
    std::string address;
    std::string token;
};

/// Each answers its call, with an error in its own protocol if need be.
void serveE2bSandboxes(Served& served, WebCall& call);
/// What E2B's daemon in a sandbox would answer.
void serveE2bGuest(Served& served, WebCall& call);
void serveOpenSandboxes(Served& served, WebCall& call);
/// The same for OpenSandbox, below /guest/NAME.
void serveOpenSandboxGuest(Served& served, WebCall& call);
void failAsOpenSandbox(WebCall& call, const Error& error);

/// The exception that is being handled. A member that is missing or mistyped is InvalidInput.
[[nodiscard]] Error currentFailure();
[[nodiscard]] int httpStatusOf(const Error& error);
[[noreturn]] void throwUnsupported(const std::string& what);
[[noreturn]] void throwUnsupported(const WebCall& call);
/// Refuses any other member that is set, so that no safeguard is silently dropped.
void requireOnly(const Json& object, std::initializer_list<std::string_view> members);
/// Refuses any but the guest's one account, by whichever name a client knows that.
void requireOrdinaryUser(const std::string& name);
/// An object of strings, which may be missing.
[[nodiscard]] Leases::Texts textsIn(const Json& object, const char* member);
/// A number of `unit`s, or `otherwise` if it is missing.
[[nodiscard]] Duration durationIn(const Json& object, const char* member, Duration unit,
                                  Duration otherwise);
/// Streams it, or a part of it.
void sendGuestFile(WebCall& call, const GuestFiles& files, const std::string& path,
                   std::uint64_t offset = 0, std::uint64_t maxBytes = INT64_MAX);

} // namespace cordon
