cordon_library(journal PUBLIC cordon_files)
