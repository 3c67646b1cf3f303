cordon_library(inspect PUBLIC cordon_http cordon_policy cordon_tls)
