find_package(spdlog REQUIRED)
cordon_library(approvals PUBLIC cordon_audit PRIVATE spdlog::spdlog)
