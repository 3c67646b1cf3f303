find_package(CLI11 REQUIRED)
cordon_program(cordon cordon_client CLI11::CLI11)
