#pragma once

namespace cordon {

class ApiServer;
class Sandboxes;

/// port.add, port.list and port.remove. `sandboxes` must outlive the server's last call.
void addPortMethods(ApiServer& api, Sandboxes& sandboxes);

} // namespace cordon
