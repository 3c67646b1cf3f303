#pragma once

namespace cordon {

class ApiServer;
class AuditLog;
class Settings;

/// settings.get and settings.edit. `settings` and `log` must outlive the server.
void addSettingsMethods(ApiServer& api, Settings& settings, AuditLog& log);

} // namespace cordon
