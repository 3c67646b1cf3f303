find_package(spdlog REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
cordon_library(fleet PUBLIC cordon_io cordon_runtime
    PRIVATE cordon_api cordon_audit cordon_policy cordon_settings spdlog::spdlog
    PkgConfig::RE2 tomlplusplus::tomlplusplus)
