find_package(SQLite3 3.37 REQUIRED)
find_package(spdlog REQUIRED)
cordon_library(audit PUBLIC cordon_api cordon_crypto PRIVATE SQLite::SQLite3 spdlog::spdlog)
