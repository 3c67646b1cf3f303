#include "ui/pages/overview/Chart.h"

#include "ui/widgets/Parts.h"

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QChart>
#include <QChartView>
#include <QGraphicsLayout>
#include <QLineSeries>

namespace cordon::ui {
namespace {

/// A round multiple of `least` that is no less than `peak`, and whose half is round too.
double ceilingOver(double peak, double least)
{
    for (double scale = least;; scale *= 10) {
        for (const double step : {1.0, 1.5, 2.5, 5.0}) {
            if (step * scale >= peak)
                return step * scale;
        }
    }
}

void relabel(QCategoryAxis& axis, const QList<std::pair<QString, double>>& labels)
{
    const double low = labels.first().second;
    const double high = labels.last().second;
    if (axis.count() > 0 && axis.min() == low && axis.max() == high)
        return;
    for (const QString& old : axis.categoriesLabels())
        axis.remove(old);
    axis.setStartValue(low - 1);
    axis.setRange(low, high);
    for (const auto& [words, value] : labels)
        axis.append(words, value);
}

} // namespace

Chart::Chart(const char* name, const QString& title, Token tone, double least, Format format)
    : m_tone{tone}, m_least{least}, m_format{std::move(format)}, m_chart{new QChart},
      m_view{new QChartView{m_chart}}, m_line{new QLineSeries}, m_area{new QAreaSeries},
      m_time{new QCategoryAxis}, m_values{new QCategoryAxis}, m_current{button(name, {}, "quiet")},
      m_unit{caption()}
{
    setProperty("look", "card");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_chart->legend()->hide();
    m_chart->setBackgroundVisible(false);
    m_chart->setMargins({8, 12, fontMetrics().horizontalAdvance(tr("now")) / 2 + 4, 0});
    m_chart->layout()->setContentsMargins(0, 0, 0, 0);
    m_time->setGridLineVisible(false);
    m_chart->addAxis(m_time, Qt::AlignBottom);
    m_chart->addAxis(m_values, Qt::AlignLeft);
    // The area has no outline of its own, which would also run along its foot and sides.
    m_area->setUpperSeries(new QLineSeries{m_area});
    for (QAbstractSeries* series : QList<QAbstractSeries*>{m_area, m_line}) {
        m_chart->addSeries(series);
        series->attachAxis(m_time);
        series->attachAxis(m_values);
    }

    m_view->setRenderHint(QPainter::Antialiasing);
    m_view->setFocusPolicy(Qt::NoFocus);
    m_view->setInteractive(false);
    m_view->viewport()->setFocusPolicy(Qt::NoFocus);
    m_view->viewport()->setCursor(Qt::PointingHandCursor);
    m_view->viewport()->installEventFilter(this);
    m_view->setFixedHeight(104);
    m_view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_view->setAccessibleName(tr("Chart: %1").arg(title));
    m_current->setAccessibleDescription(title);
    auto* top = new Text{title, Type::Section};
    top->setWordWrap(false);
    m_unit->setWordWrap(false);
    fill(this, column(0, {row(4, {Grow{top}, m_current}), m_unit, m_view}), 0);
    layout()->setContentsMargins(16, 8, 8, 8);
    connect(m_current, &QPushButton::clicked, this, &Chart::valueChosen);
    restyle();
}

void Chart::set(const QList<QPointF>& points, int spanSeconds, const QString& current,
                const QString& unit)
{
    m_current->setText(current);
    m_unit->setText(unit);
    double peak = 0;
    for (const QPointF& point : points)
        peak = std::max(peak, point.y());
    const double top = ceilingOver(peak, m_least);
    relabel(*m_values, {{"0", 0}, {m_format(top / 2), top / 2}, {m_format(top), top}});
    relabel(*m_time,
            {{QChar{0x2212} + Wording::duration(spanSeconds), -spanSeconds}, {tr("now"), 0}});
    if (points != m_line->points()) {
        m_area->upperSeries()->replace(points);
        m_line->replace(points);
    }
}

void Chart::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::StyleChange || event->type() == QEvent::PaletteChange)
        restyle();
    QFrame::changeEvent(event);
}

bool Chart::eventFilter(QObject*, QEvent* event)
{
    if (event->type() == QEvent::Wheel) {
        event->ignore();
        return true;
    }
    if (event->type() == QEvent::MouseButtonRelease) {
        const QPointF place =
            m_chart->mapToValue(static_cast<QMouseEvent*>(event)->position(), m_line);
        emit momentChosen(-std::clamp(place.x(), m_time->min(), 0.0));
    }
    return false;
}

void Chart::restyle()
{
    QColor faint = color(m_tone);
    faint.setAlpha(32);
    m_area->setBrush(faint);
    m_area->setPen(Qt::NoPen);
    m_line->setPen({color(m_tone), 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin});
    for (QCategoryAxis* axis : {m_time, m_values}) {
        axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
        axis->setLineVisible(false);
        axis->setGridLineColor(color(Token::Divider));
        axis->setLabelsColor(color(Token::Muted));
        axis->setLabelsFont(fontFor(Type::Caption));
        axis->setTruncateLabels(false);
    }
}

} // namespace cordon::ui
