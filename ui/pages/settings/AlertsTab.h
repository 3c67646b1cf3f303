#pragma once

#include "ui/pages/settings/SettingsFile.h"

#include <QWidget>

namespace cordon::ui {

class Facts;
class Table;

/// When alerts are raised, the overview's targets, and the metrics endpoint.
class AlertsTab final : public QWidget {
    Q_OBJECT
public:
    explicit AlertsTab(SettingsFile& file);

private:
    void take(const Reply& reply);
    void refresh();
    void editAlert(const QJsonObject& rule);
    void editTargets();
    void editEndpoint();

    SettingsFile& m_file;
    Table* m_table;
    Facts* m_targets;
    Facts* m_endpoint;
};

} // namespace cordon::ui
