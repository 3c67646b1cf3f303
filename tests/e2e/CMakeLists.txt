foreach(name AccountsTest FaultsTest GatesTest LocksTest LifeTest MountsTest SessionsTest)
    cordon_test(${name} cordon_test_support)
endforeach()

cordon_test(ApplyTest cordon_test_support)
cordon_test(UndoTest cordon_test_support cordon_undo)
cordon_test(RefusalsTest cordon_test_support)
cordon_test(RealWorkTest cordon_test_support)
cordon_test(FaithfulTest cordon_test_support)
# It also runs in guests, whose libraries may be older than this machine's.
add_executable(FileDriver FileDriver.cpp)
target_include_directories(FileDriver PRIVATE ${PROJECT_SOURCE_DIR})
if(NOT CORDON_SANITIZE)
    target_link_options(FileDriver PRIVATE -static)
endif()
add_dependencies(FaithfulTest FileDriver)
target_compile_definitions(FaithfulTest PRIVATE FILE_DRIVER="$<TARGET_FILE:FileDriver>")
# Emulated on a busy machine, these outlast Qt Test's own limit of five minutes.
set_tests_properties(FaithfulTest RealWorkTest PROPERTIES ENVIRONMENT QTEST_FUNCTION_TIMEOUT=1200000)
