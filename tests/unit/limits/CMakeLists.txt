cordon_test(EngineLimitsTest cordon_approvals cordon_config cordon_disks cordon_export cordon_forward
    cordon_notary cordon_redact cordon_summary cordon_undo)
target_compile_definitions(EngineLimitsTest
    PRIVATE CERTIFICATE="${PROJECT_SOURCE_DIR}/tests/unit/policy/company.pem")
cordon_test(FileLimitsTest forged_guest cordon_home cordon_masks cordon_undo)
cordon_test(GateLimitsTest cordon_placeholders cordon_scan cordon_ssh)
cordon_test(ProgramLimitsTest cordon_serve)
cordon_test(TrafficLimitsTest cordon_actions cordon_crypto cordon_guest cordon_network
    cordon_placeholders cordon_scan cordon_ssh)
