find_package(Boost 1.81 REQUIRED)
cordon_library(io PUBLIC cordon_base PRIVATE Boost::headers)
