cordon_library(disks PUBLIC cordon_sandbox PRIVATE cordon_undo)
