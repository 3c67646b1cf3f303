cordon_library(usage PUBLIC cordon_inspect)
