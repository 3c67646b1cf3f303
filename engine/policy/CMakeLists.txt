find_package(OpenSSL 3 REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(IDN2 REQUIRED IMPORTED_TARGET libidn2)
pkg_check_modules(GIT2 REQUIRED IMPORTED_TARGET libgit2)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)

cordon_library(policy PUBLIC cordon_base
    PRIVATE cordon_crypto OpenSSL::Crypto PkgConfig::IDN2 PkgConfig::GIT2 PkgConfig::RE2
    tomlplusplus::tomlplusplus)

# npm's own default, for a user whose settings name no registry. Asking at each start would cost a
# quarter of a second, so it is asked here, with none of the builder's settings.
find_program(NPM npm REQUIRED)
execute_process(
    COMMAND env -i PATH=$ENV{PATH} ${NPM} config get registry --userconfig=/dev/null
        --globalconfig=/nonexistent/npmrc --no-update-notifier --logs-max=0
    WORKING_DIRECTORY / OUTPUT_VARIABLE registry OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)
set_source_files_properties(Mirrors.cpp PROPERTIES
    COMPILE_DEFINITIONS NPM_DEFAULT_REGISTRY="${registry}")
