#include "engine/sandbox/HandMethod.h"

#include "engine/api/ApiServer.h"
#include "engine/api/Parameters.h"
#include "engine/audit/AuditLog.h"
#include "engine/base/Json.h"
#include "engine/base/MemoryFile.h"
#include "engine/base/Text.h"
#include "engine/crypto/Sha256.h"
#include "engine/sandbox/Sandboxes.h"
#include "engine/sandbox/Shares.h"
#include "engine/wire/Protocol.h"

#include <fcntl.h>

namespace cordon {
namespace {

struct Item {
    Path place;
    /// Empty if the guest has the file already.
    Fd copy;
    std::size_t bytes = 0;
    std::string digest;
};

/// One that needs no quotes, wherever it is pasted.
std::string plainName(const Path& file)
{
    std::string name = file.filename().native();
    name.erase(0, name.size() - std::min<std::size_t>(name.size(), 100));
    std::ranges::replace_if(
        name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.'; }, '-');
    return name;
}

Item takeItem(const Paths& paths, const Path& file, const std::vector<Mount>& shared)
{
    const auto refuse = [&file](ErrorCode code, const std::string& why) {
        return Error{code, "cannot hand over " + printable(file.native()) + ": " + why};
    };
    if (!exists(symlink_status(file)))
        throw refuse(ErrorCode::NotFound, "there is no such file");
    for (const Mount& mount : shared) {
        if (isWithin(file, mount.host))
            return {mount.guest / file.lexically_relative(mount.host)};
    }
    if (!is_regular_file(symlink_status(file)))
        throw refuse(ErrorCode::InvalidInput, "it is no plain file");
    for (const Mount& mount : shared) {
        if (mount.writable && leadsThrough(file, mount.host))
            throw refuse(ErrorCode::Forbidden, "its path leads through a folder of the sandbox's");
    }
    for (const Path& state : {paths.config, paths.data}) {
        if (isWithin(canonical(file), weakly_canonical(state)))
            throw refuse(ErrorCode::Forbidden, "it is a part of Cordon's own state");
    }
    if (file_size(file) > maxHandedBytes)
        throw refuse(ErrorCode::InvalidInput,
                     "it is over 64 MiB; share its folder with `cordon mount add`");
    const std::string content = readAll(openFile(file, O_RDONLY | O_NOFOLLOW | O_NONBLOCK).get(),
                                        file.native(), maxHandedBytes);
    return {Path{"/tmp/handed-" + randomHex(4)} / plainName(file), memoryFile(content),
            content.size(), toHex(sha256(content))};
}

/// Once it is on record.
void deliver(const Call& call, Sandboxes& sandboxes, const std::string& id, Item& item)
{
    sandboxes.find(id).hand(item.place, std::move(item.copy),
                            [call, place = item.place](const Error* failure) {
                                if (failure != nullptr)
                                    call.fail(*failure);
                                else
                                    call.reply({{"guest", place.string()}, {"copied", true}});
                            });
}

void hand(const Call& call, Sandboxes& sandboxes)
{
    const Path file = optionalPath(call.params(), "path").lexically_normal();
    const Sandbox& sandbox = sandboxes.find(call.params().at("sandbox"));
    sandbox.requireRunning();
    std::vector<Mount> shared = sandbox.record().shared;
    std::ranges::transform(sandbox.record().granted, std::back_inserter(shared),
                           &GrantedMount::mount);
    const bool pasted = call.params().value("from_clipboard", false);
    SandboxServices& services = sandboxes.services();
    const auto item = std::make_shared<Item>();
    services.worker.run(
        [=, paths = services.paths] { *item = takeItem(paths, file, shared); },
        [=, &sandboxes, &services, subject = sandbox.record().subject()](const Error* failure) {
            if (failure != nullptr)
                return call.fail(*failure);
            if (!item->copy)
                return call.reply({{"guest", item->place.string()}, {"copied", false}});
            services.audit.append(
                {.subject = subject,
                 .source = Source::User,
                 .action = "sandbox.hand",
                 .resourceType = pasted ? "clipboard" : "file",
                 .resourceName = pasted ? "an image from the clipboard" : validUtf8(file.native()),
                 .inputParams = dumpJson({{"guest", item->place.string()},
                                          {"bytes", item->bytes},
                                          {"sha256", item->digest}})},
                [=, &sandboxes] {
                    call.attempt([&] { deliver(call, sandboxes, subject.id, *item); });
                });
        });
}

} // namespace

void addHandMethod(ApiServer& api, Sandboxes& sandboxes)
{
    api.add("sandbox.hand", Role::Operator,
            [&sandboxes](const Call& call) { hand(call, sandboxes); });
}

} // namespace cordon
