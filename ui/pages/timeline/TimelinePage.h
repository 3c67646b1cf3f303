#pragma once

#include "ui/pages/Context.h"

#include <QWidget>

class QPushButton;

namespace cordon::ui {

class DensityStrip;
class EmptyState;
class EventDetail;
class EventModel;
class EventTable;
class FilterBar;
class Notice;
class TaskView;
class Text;

/// The audit log, live, with its filters, each event's detail and the exports.
class TimelinePage final : public QWidget {
    Q_OBJECT
public:
    explicit TimelinePage(Context& context);

private:
    [[nodiscard]] QLayout* makeToolbar();
    [[nodiscard]] QWidget* makeStrip();
    [[nodiscard]] QWidget* makeContent();
    [[nodiscard]] QJsonObject filter() const;
    void setFilter(const QJsonObject& filter);
    void applyFilter();
    void refresh();
    void showSelection();
    void exportAs(const QString& format, const QString& extension);

    Context& m_context;
    EventModel* m_events;
    EventTable* m_table;
    EventDetail* m_detail = nullptr;
    FilterBar* m_filters;
    DensityStrip* m_strip;
    QPushButton* m_clear;
    QPushButton* m_newest;
    QPushButton* m_older;
    EmptyState* m_empty;
    Notice* m_notice;
    TaskView* m_export;
    Text* m_extent;
};

} // namespace cordon::ui
