#pragma once

#include "engine/programs/GuestCommand.h"

#include <future>
#include <thread>

namespace cordon {

/// Holds the session that owns a program's sandbox, and passes what it says on to the user.
class Keeper {
public:
    /// That session's command waits for the end of its input. `tell` runs on another thread.
    Keeper(Client session, std::function<void(const std::string&)> tell);

    /// Ends the command, and waits for the answer about any guarded change. False if the sandbox
    /// went otherwise, or stays.
    [[nodiscard]] bool end();

private:
    CommandControls m_controls;
    std::promise<bool> m_ended;
    std::jthread m_thread;
};

} // namespace cordon
