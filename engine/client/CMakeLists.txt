cordon_library(client PUBLIC cordon_base PRIVATE cordon_rpc)
