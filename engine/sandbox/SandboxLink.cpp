// A link that passes through this process, and its recovery.

#include "engine/sandbox/Sandbox.h"

namespace cordon {

void Sandbox::followLink(const WardenStatus& status)
{
    if (status.ended || !runtime().linksByLine())
        return;
    if (std::exchange(m_record.linkLost, status.linkLost) != status.linkLost) {
        log(status.linkLost ? "sandbox.link_lost" : "sandbox.link_back", Source::System);
        m_handlers.onChanged();
    }
    if (std::exchange(m_linksEnded, status.linksEnded) != status.linksEnded && status.linkLost)
        relink(Duration{250});
}

void Sandbox::relink(Duration delay)
{
    static constexpr Duration longestDelay{5000};
    const auto link = std::make_shared<Fd>();
    const Done onOpened = m_lifetime.guard([=, this, run = m_record.runs](const Error* failure) {
        if (!m_warden || m_record.isolation || m_record.runs != run)
            return;
        if (failure != nullptr)
            relink(std::min(2 * delay, longestDelay));
        else if (*link)
            m_warden->giveLink(std::move(*link));
        else
            conclude("the machine ended unexpectedly");
    });
    m_relinkTimer.start(delay, [this, link, onOpened] {
        worker().run([&guests = runtime(), guest = guest(), link] { *link = guests.relink(guest); },
                     onOpened);
    });
}

} // namespace cordon
