#pragma once

#include "ui/pages/Context.h"

#include <QWidget>

namespace cordon::ui {

class LiveCall;

/// A stretch of time. An end that is invalid is open.
struct Period {
    QDateTime since, until;

    bool operator==(const Period&) const = default;
};

/// How many events fell when. Dragging, the wheel and the keys choose a period.
class DensityStrip final : public QWidget {
    Q_OBJECT
public:
    explicit DensityStrip(Context& context);

    /// Those of audit.activity, but for the time.
    void setFilter(const QJsonObject& filter);
    void setPeriod(const Period& period);
    [[nodiscard]] const Period& period() const { return m_period; }
    /// Below 1 it comes closer. `around` is a fraction of the width, which keeps its moment.
    void zoom(double factor, double around);

signals:
    void periodChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    struct Bar {
        qint64 startMs = 0;
        qint64 events = 0;
        qint64 violations = 0;
    };

    /// What it spans, in milliseconds since 1970.
    [[nodiscard]] std::pair<qint64, qint64> extent() const;
    [[nodiscard]] QRectF plot() const;
    [[nodiscard]] double fractionAt(double x) const;
    [[nodiscard]] QJsonObject query();
    void take(const QJsonObject& result);
    void choose(double from, double to);

    LiveCall* m_call;
    QJsonObject m_filter;
    Period m_period;
    QDateTime m_oldest;
    QList<Bar> m_bars;
    qint64 m_barMs = 1000;
    qint64 m_askedBarMs = 1000;
    /// Of a drag, as fractions of the width.
    std::optional<std::pair<double, double>> m_drag;
};

} // namespace cordon::ui
