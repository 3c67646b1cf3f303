#include "engine/config/SettingsMethods.h"

#include "engine/api/ApiServer.h"
#include "engine/audit/AuditLog.h"
#include "engine/config/TomlEdit.h"
#include "engine/config/UserFile.h"
#include "engine/policy/Field.h"
#include "engine/settings/Settings.h"

namespace cordon {
namespace {

Json describeSettings(const Settings& settings, const UserFile& file)
{
    Json result = file.describe();
    result.update({{"values", Json::object()}, {"problem", nullptr}});
    try {
        result["values"] = jsonOf(parseDocument(file.text(), file.path()));
        settings.check(file.text());
    } catch (const Error& problem) {
        result["problem"] = problem.what();
    }
    return result;
}

} // namespace

void addSettingsMethods(ApiServer& api, Settings& settings, AuditLog& log,
                        const std::string& family)
{
    api.add(family + ".get", Role::Operator, [&settings](const Call& call) {
        call.reply(describeSettings(settings, UserFile{settings.file()}));
    });
    api.add(family + ".edit", Role::Operator, [&settings, &log](const Call& call) {
        UserFile file{settings.file()};
        std::string text =
            file.edited(call.params(), [&](const std::string& next) { settings.check(next); });
        if (text == file.text())
            return call.reply(describeSettings(settings, file));
        file.save(std::move(text));
        // Before it takes effect, so that a collector which is taken out may still hear of it.
        log.append(file.changeEvent(call.params()), [&settings, call, file] {
            call.attempt([&] {
                settings.refresh();
                call.reply(describeSettings(settings, file));
            });
        });
    });
}

} // namespace cordon
