pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
cordon_library(warden PUBLIC cordon_files cordon_home cordon_rpc cordon_wire PRIVATE cordon_journal PkgConfig::seccomp)
