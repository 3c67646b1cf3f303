find_package(CLI11 REQUIRED)
cordon_program(cordon cordon_client cordon_proof cordon_serve cordon_terminal cordon_wire CLI11::CLI11)
