find_package(tomlplusplus REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
cordon_library(agents PUBLIC cordon_image cordon_policy
    PRIVATE cordon_api cordon_audit cordon_home PkgConfig::RE2 tomlplusplus::tomlplusplus)
