#pragma once

#include "ui/pages/settings/SettingsFile.h"

#include <QWidget>

class QCheckBox;

namespace cordon::ui {

class Table;

/// What is taken out of events before they are stored.
class RedactionTab final : public QWidget {
    Q_OBJECT
public:
    explicit RedactionTab(SettingsFile& file);

private:
    void refresh();
    /// Empty for a new one.
    void editPattern(const QJsonObject& pattern);

    SettingsFile& m_file;
    QCheckBox* m_personal;
    Table* m_table;
};

} // namespace cordon::ui
