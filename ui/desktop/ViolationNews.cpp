#include "ui/desktop/ViolationNews.h"

#include "ui/desktop/Desktop.h"
#include "ui/models/EngineState.h"

namespace cordon::ui {

ViolationNews::ViolationNews(EngineState& engine, std::function<bool()> isWanted, QObject* parent)
    : QObject{parent}, m_isWanted{std::move(isWanted)}, m_announcer{new Announcer{this}},
      m_telling{this, std::chrono::seconds{30}, [this] { tell(); }}
{
    connect(m_announcer, &Announcer::newsChosen, this, &ViolationNews::chosen);
    connect(&engine, &EngineState::recorded, this, [this](const AuditEvent& event) {
        if (event.violation.isEmpty() || event.approvalStatus == "denied" || !m_isWanted())
            return;
        m_latest = event;
        ++m_untold;
        m_telling.request();
    });
}

void ViolationNews::tell()
{
    const int count = std::exchange(m_untold, 0);
    if (m_isWanted()) {
        m_announcer->tell(count > 1 ? tr("%Ln action(s) blocked", nullptr, count)
                                    : Wording::violation(m_latest).word,
                          dotted({m_latest.sandbox, shortened(Wording::target(m_latest), 200)}));
    }
}

} // namespace cordon::ui
