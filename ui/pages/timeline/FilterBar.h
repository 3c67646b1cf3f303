#pragma once

#include "ui/pages/Context.h"

#include <QSet>
#include <QWidget>

class QComboBox;
class QLineEdit;

namespace cordon::ui {

/// The timeline's filters, but for the time.
class FilterBar final : public QWidget {
    Q_OBJECT
public:
    explicit FilterBar(EngineState& engine);

    /// As audit.list takes them.
    [[nodiscard]] QJsonObject filter() const;
    /// Emits nothing.
    void setFilter(const QJsonObject& filter);
    /// A sandbox that is gone still has its events.
    void offerSandbox(const QString& name);

signals:
    void changed();

private:
    QLineEdit* m_search;
    QComboBox* m_sandbox;
    QComboBox* m_source;
    QComboBox* m_action;
    QComboBox* m_result;
    QSet<QString> m_offered;
};

} // namespace cordon::ui
