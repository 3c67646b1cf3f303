#pragma once

namespace cordon {

class AuditApi;

/// audit.hosts: the traffic that a filter selects, host by host, with what was refused.
void addHostsMethod(AuditApi& api);

} // namespace cordon
