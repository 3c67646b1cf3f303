cordon_test(ImageTest cordon_image)
cordon_test(AgentsTest cordon_agents cordon_api cordon_audit cordon_catalog cordon_test_support)
cordon_test(AgentProfileTest cordon_agents cordon_home)

add_test(NAME SetupTest COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/setup-test)
set_tests_properties(SetupTest PROPERTIES LABELS unit)
