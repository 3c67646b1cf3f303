#pragma once

#include <string>

namespace cordon {

class ApiServer;
class AuditLog;
class Settings;

/// settings.get and settings.edit. `settings` and `log` must outlive the server.
void addSettingsMethods(ApiServer& api, Settings& settings, AuditLog& log,
                        const std::string& family = "settings");

} // namespace cordon
