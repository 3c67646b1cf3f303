find_package(spdlog REQUIRED)
cordon_library(sandbox
    PUBLIC cordon_agents cordon_api cordon_approvals cordon_audit cordon_fleet cordon_network
        cordon_policy cordon_secrets
    PRIVATE cordon_placeholders cordon_settings cordon_ssh cordon_undo cordon_warden spdlog::spdlog)
