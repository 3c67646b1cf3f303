cordon_library(wire PUBLIC cordon_io)
