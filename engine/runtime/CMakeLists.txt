find_package(pugixml REQUIRED)
pkg_check_modules(libvirt REQUIRED IMPORTED_TARGET libvirt)
cordon_library(runtime PUBLIC cordon_image PRIVATE PkgConfig::libvirt pugixml::pugixml)
