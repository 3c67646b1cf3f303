find_package(spdlog REQUIRED)
pkg_check_modules(git2 REQUIRED IMPORTED_TARGET libgit2)
cordon_library(undo PUBLIC cordon_audit cordon_journal PRIVATE cordon_policy PkgConfig::git2 spdlog::spdlog)
