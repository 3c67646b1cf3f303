#pragma once

#include <QFrame>

class QAreaSeries;
class QChart;
class QLineSeries;
class QScatterSeries;
class QTimer;
class QValueAxis;

namespace cordon::ui {

class Badge;
class EngineState;
struct AuditEvent;

/// Events and violations of the last five minutes. It rests while hidden.
class ActivityChart final : public QFrame {
    Q_OBJECT
public:
    explicit ActivityChart(EngineState& engine);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    struct Bucket {
        int events = 0;
        int violations = 0;
    };

    void load();
    void count(const AuditEvent& event);
    void redraw();
    void restyle();

    EngineState& m_engine;
    QList<Bucket> m_buckets;
    QChart* m_chart;
    QLineSeries* m_events;
    QScatterSeries* m_violations;
    QAreaSeries* m_area;
    QValueAxis* m_minutes;
    QValueAxis* m_counts;
    Badge* m_eventsNow;
    Badge* m_violationsNow;
    QTimer* m_reload;
    QTimer* m_redraw;
};

} // namespace cordon::ui
