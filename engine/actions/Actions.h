#pragma once

// The sensitive actions' parts of a network gate. What they are given must outlive them.

#include "engine/actions/PushReview.h"
#include "engine/inspect/Inspector.h"

namespace cordon {

/// The built-in actions and the user's own.
[[nodiscard]] std::unique_ptr<Inspector>
makeActionInspector(Loop& loop, Overseer& overseer, const Traffic& traffic, PushEvidence evidence);

/// MCP's `tools/call`, over HTTP to any host.
[[nodiscard]] std::unique_ptr<Inspector> makeMcpInspector(Loop& loop, Overseer& overseer,
                                                          const Traffic& traffic);

/// The policy's MCP servers, which run on the host, as http://NAME.mcp.cordon.internal.
[[nodiscard]] std::unique_ptr<HostService> makeMcpService(Loop& loop, Overseer& overseer,
                                                          const Traffic& traffic);

} // namespace cordon
