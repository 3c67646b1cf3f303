#pragma once

#include "ui/client/Records.h"
#include "ui/widgets/Throttle.h"

namespace cordon::ui {

class Announcer;
class EngineState;

/// Tells the desktop of what was blocked: the first at once, and the rest together, twice a minute
/// at most. What the user denied is no news.
class ViolationNews final : public QObject {
    Q_OBJECT
public:
    ViolationNews(EngineState& engine, std::function<bool()> isWanted, QObject* parent);

signals:
    void chosen();

private:
    void tell();

    std::function<bool()> m_isWanted;
    Announcer* m_announcer;
    Throttle m_telling;
    AuditEvent m_latest;
    int m_untold = 0;
};

} // namespace cordon::ui
