cordon_library(agents PUBLIC cordon_image PRIVATE cordon_api cordon_audit)
