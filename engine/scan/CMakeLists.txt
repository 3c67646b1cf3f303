find_package(Boost 1.81 REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
cordon_library(scan PUBLIC cordon_inspect
    PRIVATE cordon_crypto cordon_placeholders cordon_usage Boost::headers PkgConfig::RE2)
