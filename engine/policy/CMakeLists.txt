find_package(OpenSSL 3 REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(IDN2 REQUIRED IMPORTED_TARGET libidn2)
pkg_check_modules(GIT2 REQUIRED IMPORTED_TARGET libgit2)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)

cordon_library(policy PUBLIC cordon_base
    PRIVATE cordon_crypto OpenSSL::Crypto PkgConfig::IDN2 PkgConfig::GIT2 PkgConfig::RE2
    tomlplusplus::tomlplusplus)
