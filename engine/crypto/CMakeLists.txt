find_package(OpenSSL 3 REQUIRED)
cordon_library(crypto PUBLIC cordon_base PRIVATE OpenSSL::Crypto)
