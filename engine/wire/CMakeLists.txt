# By name, so that the guest's static program finds the archive.
cordon_library(wire PUBLIC cordon_io PRIVATE z)
