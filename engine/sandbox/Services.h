#pragma once

#include "engine/base/Paths.h"
#include "engine/sandbox/Intake.h"

namespace cordon {

class Approvals;
class AuditLog;
class Egress;
class Fleet;
class RuleStore;
class SecretStore;
struct Prepared;
struct SandboxRecord;

/// What sandboxes need of the rest of the engine. All of it outlives them.
struct SandboxServices {
    Loop& loop;
    /// For starts, which can take minutes when an image must be built.
    Worker& starter;
    /// For everything else, so that a stop never waits behind a start.
    Worker& worker;
    Paths paths;
    AuditLog& audit;
    Approvals& approvals;
    Egress& egress;
    RuleStore& rules;
    SecretStore& secrets;
    Fleet& fleet;
    FloodLimits flood;
    /// Replaces the image of a start with the one that its policy's recipe makes of it.
    std::function<void(const SandboxRecord&, const std::shared_ptr<Prepared>&,
                       const std::function<void(const std::string&)>& progress,
                       const Worker::Done&)>
        followRecipe;
};

} // namespace cordon
