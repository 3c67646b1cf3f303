#pragma once

#include <QString>

// Starting at login, through the desktop's autostart folder.
namespace cordon::ui {

[[nodiscard]] QString autostartFile();
[[nodiscard]] bool startsAtLogin();
/// `program` is cordon-gui. False if the file could not be written or removed.
[[nodiscard]] bool setStartsAtLogin(bool starts, const QString& program);

} // namespace cordon::ui
