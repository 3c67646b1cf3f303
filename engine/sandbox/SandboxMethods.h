#pragma once

namespace cordon {

class ApiServer;
class Sandboxes;

/// The sandbox.* and session.* methods.
void addSandboxMethods(ApiServer& api, Sandboxes& sandboxes);

} // namespace cordon
