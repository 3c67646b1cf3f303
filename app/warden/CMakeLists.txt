cordon_program(cordon-warden cordon_warden)
