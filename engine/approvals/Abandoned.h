#pragma once

namespace cordon {

class AuditLog;

/// Records as expired each request that the last engine left unanswered, as one that was killed
/// does. Call it before this engine's own start is logged. Blocks.
void expireAbandonedRequests(AuditLog& log);

} // namespace cordon
