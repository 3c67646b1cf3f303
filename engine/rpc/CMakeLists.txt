cordon_library(rpc PUBLIC cordon_io)
