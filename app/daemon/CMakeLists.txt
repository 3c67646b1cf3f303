find_package(spdlog REQUIRED)
cordon_program(cordond cordon_sandbox cordon_undo cordon_webhook spdlog::spdlog)
