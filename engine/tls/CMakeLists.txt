find_package(OpenSSL 3 REQUIRED)
cordon_library(tls PUBLIC cordon_io PRIVATE OpenSSL::SSL)
