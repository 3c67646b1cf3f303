find_package(Qt6 REQUIRED COMPONENTS Widgets Network)

cordon_program(cordon-gui cordon_ui cordon_client)
add_dependencies(cordon-gui cordon-screen)
