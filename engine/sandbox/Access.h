#pragma once

namespace cordon {

class ApiServer;
class Sandboxes;

/// sandbox.access: what a sandbox can reach, or what one made with some parameters would.
void addAccessMethod(ApiServer& api, Sandboxes& sandboxes);

} // namespace cordon
