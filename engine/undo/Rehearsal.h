#pragma once

#include "engine/undo/Pending.h"

#include <set>

namespace cordon {

/// The locks judged each change against the sandbox's own view. A part of the changes, or a host
/// that has moved on, can give a state that they never saw. So this plays the chosen ones through
/// the locks once more, on a mirror of the host as it is now, and returns those that are refused,
/// each with the reason. Guarded paths pass, since they were approved. Throws Error.
[[nodiscard]] std::map<std::string, std::string> rehearse(const UndoRecord& record,
                                                          std::size_t share,
                                                          const PendingShare& pending,
                                                          const std::set<std::string>& chosen);

} // namespace cordon
