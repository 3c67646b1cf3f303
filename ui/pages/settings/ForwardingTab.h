#pragma once

#include "ui/pages/settings/SettingsFile.h"

#include <QWidget>

namespace cordon::ui {

class Table;

/// The collectors that events are sent to, and how each is doing.
class ForwardingTab final : public QWidget {
    Q_OBJECT
public:
    explicit ForwardingTab(SettingsFile& file);

private:
    void refresh();
    /// Empty for a new one.
    void editCollector(const QJsonObject& collector);
    void remove();

    SettingsFile& m_file;
    QList<QJsonObject> m_states;
    Table* m_table;
};

} // namespace cordon::ui
