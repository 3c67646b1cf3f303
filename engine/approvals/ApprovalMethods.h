#pragma once

namespace cordon {

class ApiServer;
class Approvals;

/// The approval.* methods and the approval.changed notification.
void addApprovalMethods(ApiServer& server, Approvals& approvals);

} // namespace cordon
