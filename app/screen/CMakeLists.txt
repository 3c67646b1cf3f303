pkg_check_modules(vterm REQUIRED IMPORTED_TARGET vterm)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)

cordon_program(cordon-screen cordon_wire PkgConfig::seccomp PkgConfig::vterm)
