add_executable(AuditBench EXCLUDE_FROM_ALL AuditBench.cpp)
target_compile_options(AuditBench PRIVATE -O2)
target_link_libraries(AuditBench PRIVATE cordon_audit cordon_redact)

add_executable(PlainInit EXCLUDE_FROM_ALL PlainInit.cpp)
target_compile_options(PlainInit PRIVATE -O2)
target_link_options(PlainInit PRIVATE -static -s)
add_custom_command(TARGET PlainInit POST_BUILD
    COMMAND echo PlainInit | cpio --quiet --create --format=newc --file=PlainInit.cpio
    WORKING_DIRECTORY $<TARGET_FILE_DIR:PlainInit>)
add_executable(StartBench EXCLUDE_FROM_ALL StartBench.cpp)
target_compile_definitions(StartBench PRIVATE PLAIN_INIT="$<TARGET_FILE:PlainInit>")
find_package(fmt REQUIRED)
target_link_libraries(StartBench PRIVATE cordon_runtime fmt::fmt)
add_dependencies(StartBench PlainInit cordon cordond cordon-guest cordon-warden)

add_executable(CrowdBench EXCLUDE_FROM_ALL CrowdBench.cpp)
set_target_properties(CrowdBench PROPERTIES AUTOMOC ON)
target_link_libraries(CrowdBench PRIVATE cordon_test_support Qt6::Test)

if(CORDON_GUI)
    # With a harness of its own: the linker would prefer the tests' unoptimised inline functions.
    add_executable(WindowBench EXCLUDE_FROM_ALL
        WindowBench.cpp ../gui/Harness.cpp ../gui/Input.cpp ../gui/RealWindow.cpp)
    target_compile_options(WindowBench PRIVATE -O2)
    set_target_properties(WindowBench PROPERTIES AUTOMOC ON)
    target_link_libraries(WindowBench PRIVATE cordon_ui cordon_test_support Qt6::Test)
    add_dependencies(WindowBench AuditBench cordon-gui)
endif()
