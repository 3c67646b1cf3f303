find_package(Qt6 REQUIRED COMPONENTS Test)

# Tests spend their time waiting, and compile three times as fast unoptimised.
add_compile_options(-O0 -U_FORTIFY_SOURCE)
# QTRY_VERIFY of later versions narrows a number itself.
if(Qt6_VERSION VERSION_GREATER_EQUAL 6.8)
    add_compile_options(-Wno-conversion)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_custom_target(unit-tests)

# cordon_test(NAME libs...)
# Makes a Qt Test program from NAME.cpp. Its label is its folder below tests/: unit, e2e or gui.
function(cordon_test name)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR})
    string(REGEX REPLACE "/.*" "" label ${folder})
    add_executable(${name} ${name}.cpp)
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    target_link_libraries(${name} PRIVATE Qt6::Test ${ARGN})
    # A limit that does not hold then fails its test. Sanitizers reserve terabytes.
    if(label STREQUAL "unit" AND NOT CORDON_SANITIZE)
        set(caps prlimit --data=1073741824 --cpu=120)
    endif()
    add_test(NAME ${name} COMMAND ${caps} $<TARGET_FILE:${name}>)
    # The keys of scratch logs stay out of the user's keyring.
    set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 1200
        ENVIRONMENT_MODIFICATION DBUS_SESSION_BUS_ADDRESS=set:disabled:)
    if(label STREQUAL "unit")
        add_dependencies(unit-tests ${name})
    endif()
endfunction()

if(CORDON_GUI)
    cordon_add_subdirectories()
else()
    cordon_add_subdirectories(gui)
endif()
