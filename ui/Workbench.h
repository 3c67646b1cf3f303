#pragma once

#include "ui/pages/Context.h"

#include <QWidget>

class QPushButton;
class QStackedWidget;

namespace cordon::ui {

class EmptyState;
class Notice;
class Sidebar;

/// The sidebar, its pages, and the banners that concern them all.
class Workbench final : public QWidget {
    Q_OBJECT
public:
    explicit Workbench(Context& context);

    void open(Page page);

private:
    void addPages();
    void addPage(QWidget* page, const QString& iconName, const QString& title);
    [[nodiscard]] QWidget* makeFirstPage();
    void showEngineState();

    Context& m_context;
    Sidebar* m_sidebar;
    QStackedWidget* m_pages;
    QPushButton* m_restart;
    Notice* m_stale;
    QPushButton* m_start;
    EmptyState* m_absent;
};

} // namespace cordon::ui
