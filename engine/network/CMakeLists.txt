find_package(spdlog REQUIRED)
cordon_library(network PUBLIC cordon_policy cordon_approvals PRIVATE spdlog::spdlog cordon_files)
