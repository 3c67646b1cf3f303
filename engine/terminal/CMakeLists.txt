cordon_library(terminal)
