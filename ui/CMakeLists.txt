find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Network Charts Svg DBus LinguistTools)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(cordon_ui STATIC ${sources})
cordon_join_sources(cordon_ui)
# A unit for each folder: the whole would take minutes after any change.
set_target_properties(cordon_ui PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
set_target_properties(cordon_ui PROPERTIES AUTOMOC ON)
target_include_directories(cordon_ui PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(cordon_ui
    PUBLIC Qt6::Widgets Qt6::Network cordon_wire
    PRIVATE Qt6::Charts Qt6::Svg Qt6::DBus cordon_base)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(cordon_ui icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})

qt_add_resources(cordon_ui style PREFIX / FILES theme/Style.qss)

file(GLOB catalogues CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/translations/*.ts)
qt_add_translation(compiled ${catalogues} OPTIONS -silent)
qt_add_resources(cordon_ui translations
    PREFIX /translations BASE ${CMAKE_CURRENT_BINARY_DIR} FILES ${compiled})
