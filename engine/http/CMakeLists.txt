find_package(Boost 1.81 REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(nghttp2 REQUIRED IMPORTED_TARGET libnghttp2)
cordon_library(http PUBLIC cordon_io PRIVATE Boost::headers PkgConfig::nghttp2 ZLIB::ZLIB)
