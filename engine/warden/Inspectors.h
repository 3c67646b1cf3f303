#pragma once

#include "engine/inspect/Conduit.h"
#include "engine/policy/Policy.h"

namespace cordon {

class HostService;
class Inspector;
class Meter;
class Overseer;
struct Plan;

/// All that a sandbox's network gate does with what it reads.
class Inspectors {
public:
    /// What it is given must outlive it, and it must outlive its filters.
    Inspectors(Loop& loop, Overseer& overseer, Meter& meter, const Plan& plan,
               const Policy& policy);
    ~Inspectors();

    [[nodiscard]] Conduit::Mode modeFor(const Endpoint& endpoint) const;
    /// Throws InvalidInput for a request that could be read in two ways.
    [[nodiscard]] Filters filtersFor(const Destination& destination, const Request& request,
                                     const std::string& process) const;
    /// Null if there is none.
    [[nodiscard]] HostService* serviceAt(const Endpoint& endpoint) const;

private:
    const Policy& m_policy;
    /// From the guest to the server.
    std::vector<std::unique_ptr<Inspector>> m_inspectors;
    std::vector<std::unique_ptr<HostService>> m_services;
};

} // namespace cordon
