pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
cordon_library(image PUBLIC cordon_base PRIVATE cordon_crypto PkgConfig::RE2)
