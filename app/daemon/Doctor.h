#pragma once

#include "engine/base/Paths.h"

namespace cordon {

class Call;
class Fleet;
class Settings;
class Worker;

/// Answers engine.doctor. `settings` is engine.toml, and `logProblem` is empty if the audit log can
/// be written.
void examine(const Call& call, Worker& worker, const Paths& paths, Fleet& fleet, Settings& settings,
             const std::string& logProblem);

} // namespace cordon
