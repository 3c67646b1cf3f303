#include "engine/programs/OwnSandboxes.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/programs/Keeper.h"

#include <algorithm>

namespace cordon {

OwnSandboxes::OwnSandboxes(ProgramsUser user, const Json& settings, std::size_t maxSandboxes)
    : m_user{std::move(user)}, m_settings{dumpJson(settings)}, m_maxSandboxes{maxSandboxes}
{
}

OwnSandboxes::~OwnSandboxes()
{
    for (const auto& [label, owned] : m_owned) {
        try {
            if (owned.running)
                end(label);
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): it ends with its session.
        }
    }
}

Client OwnSandboxes::connect() const
{
    Client engine = m_user.connect();
    engine.call("engine.hello", {{"role", "program"}});
    return engine;
}

Json OwnSandboxes::create(const std::string& label)
{
    {
        const std::scoped_lock lock{m_mutex};
        if (m_owned.contains(label) && m_owned.at(label).running)
            throw Error{ErrorCode::Conflict, "there is a sandbox " + printable(label) + " already"};
        const auto runs = [](const auto& entry) { return entry.second.running; };
        if (std::cmp_greater_equal(std::ranges::count_if(m_owned, runs), m_maxSandboxes)) {
            throw Error{ErrorCode::Conflict, "at most " + std::to_string(m_maxSandboxes)
                                                 + " sandboxes run at once; delete one first"};
        }
        m_owned[label] = {};
    }
    try {
        Json params = parseJson(m_settings);
        params["command"] = {"cat"};
        Client session = connect();
        const Json id = session.call("sandbox.create", params).at("id");
        Json sandbox = session.call("session.attach", {{"sandbox", id}});
        m_user.onStarted(sandbox);
        const std::scoped_lock lock{m_mutex};
        m_owned[label] = {id, std::make_shared<Keeper>(std::move(session), m_user.tell)};
        return sandbox;
    } catch (const Error&) {
        const std::scoped_lock lock{m_mutex};
        m_owned.erase(label);
        throw;
    }
}

void OwnSandboxes::end(const std::string& label)
{
    const std::string id = idOf(label, true);
    std::unique_lock lock{m_mutex};
    Owned& owned = m_owned[label];
    owned.running = false;
    const std::shared_ptr<Keeper> keeper = std::exchange(owned.keeper, {});
    lock.unlock();
    if (keeper && keeper->end())
        connect().call("sandbox.wait", {{"sandbox", id}});
}

std::string OwnSandboxes::idOf(const std::string& label, bool running)
{
    const std::scoped_lock lock{m_mutex};
    const auto found = m_owned.find(label);
    if (found == m_owned.end() || (running && !found->second.running)) {
        throw Error{ErrorCode::NotFound, label.empty() ? "no sandbox has been used yet"
                                                       : "there is no sandbox " + printable(label)
                                                             + " of yours; create it first"};
    }
    return found->second.id;
}

GuestCommand::Result OwnSandboxes::run(const std::string& label,
                                       const std::vector<std::string>& words,
                                       const GuestCommand& command, const Json& variables)
{
    const auto isLong = [](const std::string& word) {
        return word.size() > GuestCommand::maxArgumentBytes;
    };
    if (std::ranges::any_of(words, isLong))
        throw Error{ErrorCode::InvalidInput, "an argument is over 128 KiB; put it into a file"};
    std::unique_lock lock{m_mutex};
    const bool isFirstUse =
        label.empty() && !(m_owned.contains(label) && m_owned.at(label).running);
    lock.unlock();
    if (isFirstUse)
        create(label);

    const std::string id = idOf(label, true);
    Client session = connect();
    try {
        session.call("session.exec", {{"sandbox", id}, {"command", words}, {"env", variables}});
    } catch (const Error& error) {
        if (error.code() != ErrorCode::NotFound)
            throw;
        lock.lock();
        if (m_owned.contains(label))
            m_owned[label] = {id, {}, false};
        throw Error{error.code(), "the sandbox was stopped, and all outside the workspace is gone"};
    }
    return command.follow(std::move(session));
}

void OwnSandboxes::forget(const std::string& label)
{
    const std::scoped_lock lock{m_mutex};
    m_owned.erase(label);
}

Json OwnSandboxes::ask(const std::string& label, const std::string& method, Json params)
{
    params["sandbox"] = idOf(label, false);
    return connect().call(method, params);
}

} // namespace cordon
