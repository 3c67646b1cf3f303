#pragma once

namespace cordon {

class ApiServer;
class Sandboxes;

/// mount.add, mount.list and mount.remove.
void addMountMethods(ApiServer& api, Sandboxes& sandboxes);

} // namespace cordon
