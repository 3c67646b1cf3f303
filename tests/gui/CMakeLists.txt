find_package(Qt6 REQUIRED COMPONENTS Widgets Network DBus LinguistTools)

add_library(cordon_gui_harness STATIC Harness.cpp ScriptedEngine.cpp)
target_link_libraries(cordon_gui_harness PUBLIC cordon_ui Qt6::Test)

cordon_test(PagesTest cordon_gui_harness)
cordon_test(PopupTest cordon_gui_harness Qt6::DBus)
cordon_test(FileRequestsTest cordon_gui_harness)
cordon_test(TrafficViewsTest cordon_gui_harness)
cordon_test(LookTest cordon_gui_harness)
target_compile_definitions(LookTest PRIVATE
    CORDON_TRANSLATIONS="${PROJECT_SOURCE_DIR}/translations"
    CORDON_LUPDATE="$<TARGET_FILE:Qt6::lupdate>")

cordon_test(JourneyTest cordon_gui_harness cordon_test_support)
add_dependencies(JourneyTest cordon-gui)
