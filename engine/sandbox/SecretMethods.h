#pragma once

namespace cordon {

class ApiServer;
class Sandboxes;

/// secret.set, list and remove, and secret.grant, grants and revoke. No method gives a value.
void addSecretMethods(ApiServer& api, Sandboxes& sandboxes);

} // namespace cordon
