# A library per concept. None links Qt.
cordon_add_subdirectories()
