add_library(forged_guest STATIC ForgedGuest.cpp)
target_link_libraries(forged_guest PUBLIC cordon_files Qt6::Core)
cordon_test(FileGateTest forged_guest)
cordon_test(HeldChangesTest forged_guest)
