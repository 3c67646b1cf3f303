cordon_library(image PUBLIC cordon_base PRIVATE cordon_crypto)
