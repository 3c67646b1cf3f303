#pragma once

// The options that say what a new sandbox is like.

#include "app/cli/Command.h"
#include "engine/base/Files.h"
#include "engine/base/Json.h"

namespace cordon {
struct ProgramsUser;
} // namespace cordon

namespace cordon::cli {

inline const Parameter envOption{"--env", Parameter::Kind::Repeated,
                                 "Set a variable in the guest; a name alone copies yours", "K=V"};

[[nodiscard]] std::vector<Parameter> sandboxOptions();
/// For sandbox.create, but without a command.
[[nodiscard]] Json sandboxParams(const Arguments& arguments);
/// The same, for sandboxes that come later: a bad option or policy shows now, and to the user.
[[nodiscard]] Json checkedSandboxParams(const Arguments& arguments);

/// If that is another host, or behind a weak boundary.
void sayWhereItRuns(const Json& sandbox);
/// Who is told things on standard error.
[[nodiscard]] ProgramsUser thisUser();

/// Of envOption.
[[nodiscard]] Json parseVariables(const Arguments& arguments);
/// What the engine, which may have another environment, cannot see for itself.
[[nodiscard]] Json describeUser(const Path& folder);

} // namespace cordon::cli
