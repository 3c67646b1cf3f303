#pragma once

#include "ui/client/EngineLink.h"

#include <QWidget>

namespace cordon::ui {

class Facts;
class LiveCall;
class Notice;
class SettingsFile;

/// Where and how quickly sandboxes start: the pool, capacity, hosts and start times.
class MachinesTab final : public QWidget {
    Q_OBJECT
public:
    explicit MachinesTab(EngineLink& link);

private:
    void refresh();
    void edit();
    [[nodiscard]] QLayout* makeStartTimes();

    SettingsFile* m_file;
    Notice* m_problem;
    Facts* m_facts;
    LiveCall* m_call;
    /// As pool.status gave it.
    QJsonObject m_pool;
};

} // namespace cordon::ui
