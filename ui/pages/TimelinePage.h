#pragma once

#include <QWidget>

class QComboBox;
class QPushButton;

namespace cordon::ui {

class EmptyState;
class EngineState;
class EventDetail;
class EventModel;
class EventTable;
class Notice;
class Text;

/// The audit log, live, with a filter, each event's detail and the export.
class TimelinePage final : public QWidget {
    Q_OBJECT
public:
    explicit TimelinePage(EngineState& engine);

private:
    [[nodiscard]] QLayout* makeToolbar();
    [[nodiscard]] QWidget* makeContent();
    void refresh();
    void offerSandbox(const QString& name);
    void showSelection();
    void chooseExportFile();
    void exportTo(const QString& file);

    EngineState& m_engine;
    EventModel* m_events;
    EventTable* m_table;
    EventDetail* m_detail = nullptr;
    QComboBox* m_filter;
    QPushButton* m_export;
    QPushButton* m_clear;
    QPushButton* m_newest;
    QPushButton* m_older;
    EmptyState* m_empty;
    Notice* m_notice = nullptr;
    Text* m_extent;
};

} // namespace cordon::ui
