find_package(nlohmann_json REQUIRED)
find_package(Boost 1.81 REQUIRED)

cordon_library(base PUBLIC nlohmann_json::nlohmann_json Threads::Threads PRIVATE Boost::headers)
set_source_files_properties(Version.cpp PROPERTIES
    COMPILE_DEFINITIONS CORDON_VERSION="${PROJECT_VERSION}")

# The engine's data files are compiled in, so the programs run from wherever they are.
file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/resources
    ${PROJECT_SOURCE_DIR}/resources/*)
list(FILTER names EXCLUDE REGEX "^icons/|__pycache__")
list(TRANSFORM names PREPEND ${PROJECT_SOURCE_DIR}/resources/ OUTPUT_VARIABLE files)
add_custom_command(OUTPUT ResourceTable.inc
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/resources "-DNAMES=${names}"
        -DOUTPUT=ResourceTable.inc -P ${PROJECT_SOURCE_DIR}/cmake/EmbedResources.cmake
    DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/EmbedResources.cmake
    VERBATIM)
target_sources(cordon_base PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/ResourceTable.inc)
set_source_files_properties(Resources.cpp PROPERTIES
    INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
