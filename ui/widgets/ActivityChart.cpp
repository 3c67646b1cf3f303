#include "ui/widgets/ActivityChart.h"

#include "ui/models/EngineState.h"
#include "ui/widgets/Parts.h"

#include <QAreaSeries>
#include <QChart>
#include <QChartView>
#include <QGraphicsLayout>
#include <QJsonArray>
#include <QLineSeries>
#include <QScatterSeries>
#include <QTimer>
#include <QValueAxis>

namespace cordon::ui {
namespace {

constexpr int bucketSeconds = 5;
constexpr int minutesShown = 5;
constexpr int bucketCount = minutesShown * 60 / bucketSeconds + 1;

/// A round number above `peak` whose half is whole too.
int ceilingOver(int peak)
{
    for (int scale = 1;; scale *= 10) {
        for (const int step : {4, 6, 10, 16, 24}) {
            if (step * scale > peak)
                return step * scale;
        }
    }
}

} // namespace

ActivityChart::ActivityChart(EngineState& engine)
    : m_engine{engine}, m_buckets(bucketCount), m_chart{new QChart}, m_events{new QLineSeries},
      m_violations{new QScatterSeries}, m_area{new QAreaSeries}, m_minutes{new QValueAxis},
      m_counts{new QValueAxis}, m_eventsNow{new Badge}, m_violationsNow{new Badge},
      m_reload{new QTimer{this}}, m_redraw{new QTimer{this}}
{
    setProperty("look", "card");
    m_eventsNow->setObjectName("chartEvents");
    m_violationsNow->setObjectName("chartViolations");
    m_chart->legend()->hide();
    m_chart->setBackgroundVisible(false);
    m_chart->setMargins({});
    m_chart->layout()->setContentsMargins(0, 0, 0, 0);
    // Room at the end, so that the newest point is not cut in half.
    m_minutes->setRange(-minutesShown, 0.05);
    m_minutes->setTickType(QValueAxis::TicksDynamic);
    m_minutes->setTickInterval(1);
    m_minutes->setLabelFormat(tr("%d min", "chart axis"));
    m_minutes->setGridLineVisible(false);
    m_counts->setTickCount(3);
    m_counts->setLabelFormat("%d");
    m_chart->addAxis(m_minutes, Qt::AlignBottom);
    m_chart->addAxis(m_counts, Qt::AlignLeft);
    // The area has no outline of its own, which would also run along its foot and sides.
    m_area->setUpperSeries(new QLineSeries{m_area});
    for (QAbstractSeries* series : QList<QAbstractSeries*>{m_area, m_events, m_violations}) {
        m_chart->addSeries(series);
        series->attachAxis(m_minutes);
        series->attachAxis(m_counts);
    }

    auto* view = new QChartView{m_chart};
    view->setRenderHint(QPainter::Antialiasing);
    view->setFocusPolicy(Qt::NoFocus);
    view->viewport()->setFocusPolicy(Qt::NoFocus);
    view->setMinimumHeight(96);
    view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    view->setAccessibleName(tr("Chart of recent activity"));
    auto* unit =
        new Text{tr("Events per 5 seconds, over the last 5 minutes"), Type::Caption, Token::Muted};
    QBoxLayout* legend =
        row(16, {Grow{new Text{tr("Activity"), Type::Section}}, m_eventsNow, m_violationsNow});
    fill(this, column(4, {legend, unit, Grow{view}}), 16);
    setMinimumHeight(layout()->totalMinimumSize().height());

    m_reload->setInterval(std::chrono::seconds{bucketSeconds});
    m_redraw->setInterval(std::chrono::milliseconds{200});
    m_redraw->setSingleShot(true);
    connect(m_reload, &QTimer::timeout, this, &ActivityChart::load);
    connect(m_redraw, &QTimer::timeout, this, &ActivityChart::redraw);
    connect(&engine.link(), &EngineLink::cameUp, this, &ActivityChart::load);
    connect(&engine, &EngineState::recorded, this, &ActivityChart::count);
    restyle();
    redraw();
}

void ActivityChart::showEvent(QShowEvent*)
{
    load();
    m_reload->start();
}

void ActivityChart::hideEvent(QHideEvent*)
{
    m_reload->stop();
}

void ActivityChart::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::StyleChange || event->type() == QEvent::PaletteChange)
        restyle();
    QFrame::changeEvent(event);
}

void ActivityChart::load()
{
    const QJsonObject query{{"bucket_seconds", bucketSeconds}, {"buckets", bucketCount}};
    m_engine.link().call("audit.activity", query, this, [this](const Reply& reply) {
        const QJsonArray buckets = reply.result["buckets"].toArray();
        if (buckets.isEmpty())
            return;
        m_buckets.clear();
        for (const QJsonValue bucket : buckets)
            m_buckets.append({bucket["events"].toInt(), bucket["violations"].toInt()});
        redraw();
    });
}

void ActivityChart::count(const AuditEvent& event)
{
    ++m_buckets.last().events;
    m_buckets.last().violations += event.violation.isEmpty() ? 0 : 1;
    if (isVisible() && !m_redraw->isActive())
        m_redraw->start();
}

void ActivityChart::redraw()
{
    QList<QPointF> events;
    QList<QPointF> violations;
    Bucket total;
    int peak = 0;
    for (const Bucket& bucket : m_buckets) {
        const auto age = static_cast<double>(m_buckets.size() - 1 - events.size());
        const double minute = -age * bucketSeconds / 60;
        events.append({minute, static_cast<double>(bucket.events)});
        if (bucket.violations > 0)
            violations.append({minute, static_cast<double>(bucket.violations)});
        total.events += bucket.events;
        total.violations += bucket.violations;
        peak = std::max(peak, bucket.events);
    }
    m_counts->setRange(0, ceilingOver(peak));
    m_area->upperSeries()->replace(events);
    m_events->replace(events);
    m_violations->replace(violations);

    m_eventsNow->setStatus({tr("%Ln event(s)", nullptr, total.events), "overview", Token::Accent});
    m_violationsNow->setStatus({tr("%Ln blocked", nullptr, total.violations), "running",
                                total.violations > 0 ? Token::Danger : Token::Muted});
}

void ActivityChart::restyle()
{
    QColor faint = color(Token::Accent);
    faint.setAlpha(32);
    m_area->setBrush(faint);
    m_area->setPen(Qt::NoPen);
    m_events->setPen({color(Token::Accent), 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin});
    m_violations->setMarkerSize(9);
    m_violations->setBrush(color(Token::Danger));
    m_violations->setPen(color(Token::Surface));
    for (QValueAxis* axis : {m_minutes, m_counts}) {
        axis->setLineVisible(false);
        axis->setGridLineColor(color(Token::Divider));
        axis->setLabelsColor(color(Token::Muted));
        axis->setLabelsFont(fontFor(Type::Caption));
        axis->setTruncateLabels(false);
    }
}

} // namespace cordon::ui
