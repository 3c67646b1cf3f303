#pragma once

#include "engine/base/Json.h"
#include "engine/programs/GuestCommand.h"

#include <map>
#include <memory>
#include <mutex>

namespace cordon {

class Keeper;

/// The side of the user, who started the program. Each may be called from any thread.
struct ProgramsUser {
    /// Starts the engine if need be.
    std::function<Client()> connect;
    std::function<void(const Json& sandbox)> onStarted;
    std::function<void(const std::string&)> tell;
};

/// The sandboxes that one program has made. It can reach no other, and each ends with this process.
/// Calls block, may come from any thread, and throw the engine's errors.
class OwnSandboxes {
public:
    /// `settings` are the user's parameters for sandbox.create, which the program cannot change.
    OwnSandboxes(ProgramsUser user, const Json& settings, std::size_t maxSandboxes);
    OwnSandboxes(const OwnSandboxes&) = delete;
    OwnSandboxes& operator=(const OwnSandboxes&) = delete;
    ~OwnSandboxes();

    /// An empty label stands for the one that is made on first use. The engine gives each a name
    /// of its own, so no label can mean another's sandbox.
    Json create(const std::string& label);
    /// Waits for the answer about any guarded change that it has made.
    void end(const std::string& label);
    [[nodiscard]] GuestCommand::Result run(const std::string& label,
                                           const std::vector<std::string>& words,
                                           const GuestCommand& command,
                                           const Json& variables = Json::object());
    /// Of one that has ended.
    void forget(const std::string& label);
    /// A new connection, with a program's rights.
    [[nodiscard]] Client connect() const;
    /// Calls one of the engine's methods for it, also once it has ended.
    [[nodiscard]] Json ask(const std::string& label, const std::string& method, Json params);

private:
    struct Owned {
        std::string id;
        /// Null once it has ended.
        std::shared_ptr<Keeper> keeper;
        bool running = true;
    };

    /// Throws NotFound.
    [[nodiscard]] std::string idOf(const std::string& label, bool running);

    ProgramsUser m_user;
    std::string m_settings;
    std::size_t m_maxSandboxes;
    std::mutex m_mutex;
    std::map<std::string, Owned> m_owned;
};

} // namespace cordon
