#pragma once

#include <QFrame>

class QListWidget;

namespace cordon::ui {

class EngineLink;

/// The list of pages, with the engine's state at its foot.
class Sidebar final : public QFrame {
    Q_OBJECT
public:
    explicit Sidebar(const EngineLink& link);

    void addPage(const QString& iconName, const QString& title);
    /// Zero shows no count.
    void setCount(int page, int count);
    void setCurrent(int page);

signals:
    void currentChanged(int page);

private:
    QListWidget* m_pages;
};

} // namespace cordon::ui
