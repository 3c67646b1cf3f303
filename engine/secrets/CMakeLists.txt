pkg_check_modules(libsecret REQUIRED IMPORTED_TARGET libsecret-1)
cordon_library(secrets PUBLIC cordon_io cordon_policy
    PRIVATE cordon_crypto cordon_placeholders PkgConfig::libsecret)
