find_package(spdlog REQUIRED)
cordon_library(config PUBLIC cordon_audit cordon_settings PRIVATE cordon_agents cordon_crypto spdlog::spdlog)
