#include "engine/warden/Asker.h"

#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/warden/DaemonLink.h"

namespace cordon {

std::string Asker::namesOf(const Path& root, const std::vector<std::string>& paths)
{
    constexpr std::size_t maxNamesBytes = 1000;
    std::string names;
    std::size_t unnamed = 0;
    for (const std::string& path : paths) {
        if (names.size() > maxNamesBytes)
            ++unnamed;
        else
            names += (names.empty() ? "" : ", ") + (root / path).native();
    }
    return unnamed == 0 ? names : names + ", and " + std::to_string(unnamed) + " more";
}

void Asker::ask(Request request, std::function<void(const Answer&)> onAnswer)
{
    request.resourceName = validUtf8(request.resourceName);
    const Json params{{"action", request.action},
                      {"type", request.resourceType},
                      {"name", request.resourceName},
                      {"reason", request.reason},
                      {"detail", std::move(request.detail)}};
    m_open = std::move(request);
    m_daemon.peer().request(
        "ask", params,
        [this, number = ++m_count, onAnswer = std::move(onAnswer)](const Json& answer,
                                                                   const Error* failure) {
            if (number != m_count || !std::exchange(m_open, std::nullopt))
                return;
            onAnswer(failure != nullptr
                         ? Answer{false, {}, failure->what()}
                         : Answer{answer.at("approved"), answer.at("id"), answer.at("reason")});
        });
}

void Asker::withdraw()
{
    const auto open = std::exchange(m_open, std::nullopt);
    if (open && m_daemon.present())
        m_daemon.peer().notify("withdraw",
                               {{"action", open->action}, {"name", open->resourceName}});
}

} // namespace cordon
