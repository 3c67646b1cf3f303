find_package(spdlog REQUIRED)
cordon_library(network PUBLIC cordon_policy cordon_approvals PRIVATE spdlog::spdlog cordon_actions cordon_files)
