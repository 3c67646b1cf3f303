#pragma once

#include "ui/client/EngineLink.h"

#include <QWidget>

class QComboBox;
class QLineEdit;

namespace cordon::ui {

class LiveCall;
class Notice;

/// Takes an agent's API key.
class KeyEntry final : public QWidget {
    Q_OBJECT
public:
    explicit KeyEntry(EngineLink& link);

signals:
    /// Whether any agent's key is stored.
    void known(bool stored);

private:
    void listKeys(const Reply& agents);
    void showStored(const Reply& secrets);
    void save();

    EngineLink& m_link;
    QComboBox* m_name;
    QLineEdit* m_value;
    Notice* m_outcome;
    LiveCall* m_stored;
};

} // namespace cordon::ui
