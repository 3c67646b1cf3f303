find_package(Qt6 REQUIRED COMPONENTS Network)
cordon_library(test_support PUBLIC Qt6::Network Qt6::Test)
add_dependencies(cordon_test_support cordon cordond cordon-warden cordon-guest)
