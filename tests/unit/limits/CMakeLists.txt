cordon_test(EngineLimitsTest cordon_config cordon_disks cordon_forward cordon_redact cordon_summary)
target_compile_definitions(EngineLimitsTest
    PRIVATE CERTIFICATE="${PROJECT_SOURCE_DIR}/tests/unit/policy/company.pem")
cordon_test(FileLimitsTest forged_guest cordon_home cordon_masks cordon_undo)
cordon_test(TrafficLimitsTest cordon_actions cordon_guest cordon_network cordon_placeholders cordon_ssh)
