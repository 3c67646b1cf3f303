cordon_library(api PUBLIC cordon_rpc)
