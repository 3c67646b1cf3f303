find_package(Qt6 REQUIRED COMPONENTS Network)

cordon_test(ImageTest cordon_image)
cordon_test(AgentsTest cordon_agents cordon_api cordon_audit Qt6::Network)

add_test(NAME SetupTest COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/setup-test)
set_tests_properties(SetupTest PROPERTIES LABELS unit)
