cordon_library(approvals PUBLIC cordon_audit)
