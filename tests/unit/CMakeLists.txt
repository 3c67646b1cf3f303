cordon_add_subdirectories()
