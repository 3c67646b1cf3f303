add_executable(AuditBench EXCLUDE_FROM_ALL AuditBench.cpp)
target_compile_options(AuditBench PRIVATE -O2)
target_link_libraries(AuditBench PRIVATE cordon_audit cordon_redact)

if(CORDON_GUI)
    # With a harness of its own: the linker would prefer the tests' unoptimised inline functions.
    add_executable(WindowBench EXCLUDE_FROM_ALL
        WindowBench.cpp ../gui/Harness.cpp ../gui/Input.cpp ../gui/RealWindow.cpp)
    target_compile_options(WindowBench PRIVATE -O2)
    set_target_properties(WindowBench PROPERTIES AUTOMOC ON)
    target_link_libraries(WindowBench PRIVATE cordon_ui cordon_test_support Qt6::Test)
    add_dependencies(WindowBench AuditBench cordon-gui)
endif()
