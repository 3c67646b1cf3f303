find_package(OpenSSL 3 REQUIRED)
cordon_library(ssh
    PUBLIC cordon_actions cordon_inspect cordon_wire
    PRIVATE cordon_crypto OpenSSL::Crypto)
