cordon_test(DecisionTest cordon_policy)
cordon_test(PolicyLoaderTest cordon_policy)
target_compile_definitions(PolicyLoaderTest PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}")
