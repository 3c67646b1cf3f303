#include "engine/programs/Keeper.h"

#include "engine/base/Error.h"

namespace cordon {

Keeper::Keeper(Client session, std::function<void(const std::string&)> tell)
    : m_thread{[this, owner = std::move(session),
                toUser = std::move(tell)](const std::stop_token& stop) mutable {
          const GuestCommand command{.timeout = std::chrono::years{10},
                                     .stop = stop,
                                     .controls = &m_controls,
                                     .onWords = toUser};
          try {
              m_ended.set_value(command.follow(std::move(owner)).status.has_value());
          } catch (const Error& error) {
              toUser(error.what());
              m_ended.set_value(false);
          }
      }}
{
}

bool Keeper::end()
{
    // Past the longest that an approval can wait.
    constexpr std::chrono::minutes patience{6};
    m_controls.endInput();
    std::future<bool> ended = m_ended.get_future();
    return ended.wait_for(patience) == std::future_status::ready && ended.get();
}

} // namespace cordon
