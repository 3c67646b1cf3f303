pkg_check_modules(seccomp REQUIRED libseccomp)
cordon_library(guest PUBLIC cordon_wire PRIVATE ${seccomp_LIBRARIES})
