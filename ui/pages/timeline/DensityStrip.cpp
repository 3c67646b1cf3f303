#include "ui/pages/timeline/DensityStrip.h"

#include "ui/widgets/LiveCall.h"

#include <QKeyEvent>
#include <QPainter>

#include <cmath>

namespace cordon::ui {
namespace {

constexpr qint64 mostBars = 120;
constexpr qint64 leastSpanMs = 5000;
constexpr qint64 leastWholeMs = 300'000;

QString labelOf(qint64 milliseconds, qint64 spanMs)
{
    const QDateTime time = QDateTime::fromMSecsSinceEpoch(milliseconds);
    const bool needsSeconds = spanMs < 3600'000 && time.date() != QDate::currentDate();
    return Wording::moment(time) + (needsSeconds ? time.toString(":ss") : QString{});
}

} // namespace

DensityStrip::DensityStrip(Context& context)
    : m_call{new LiveCall{this, context.link(), "audit.activity", [this] { return query(); },
                          [this](const Reply& reply) { take(reply.result); }}}
{
    setObjectName("strip");
    setAccessibleName(tr("Events over time"));
    setAccessibleDescription(tr("Drag or scroll to zoom. With the keyboard: plus, minus, the "
                                "arrows, and Home for all of it."));
    setToolTip(accessibleDescription());
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::CrossCursor);
    setFixedHeight(44 + QFontMetrics{fontFor(Type::Caption)}.height());
    m_call->refreshEvery(std::chrono::seconds{15});
    connect(&context.engine, &EngineState::recorded, this, [this] {
        if (!m_period.until.isValid())
            m_call->refresh();
    });
}

void DensityStrip::setFilter(const QJsonObject& filter)
{
    if (std::exchange(m_filter, filter) != filter)
        m_call->restart();
}

void DensityStrip::setPeriod(const Period& period)
{
    if (std::exchange(m_period, period) == period)
        return;
    m_call->restart();
    update();
    emit periodChanged();
}

std::pair<qint64, qint64> DensityStrip::extent() const
{
    const qint64 end = m_period.until.isValid() ? m_period.until.toMSecsSinceEpoch()
                                                : QDateTime::currentMSecsSinceEpoch();
    if (m_period.since.isValid())
        return {std::min(m_period.since.toMSecsSinceEpoch(), end - 1000), end};
    return {std::min(m_oldest.isValid() ? m_oldest.toMSecsSinceEpoch() : end, end - leastWholeMs),
            end};
}

QJsonObject DensityStrip::query()
{
    const auto [start, end] = extent();
    const qint64 seconds = (end - start) / 1000 / mostBars + 1;
    m_askedBarMs = seconds * 1000;
    QJsonObject params = m_filter;
    params["bucket_seconds"] = seconds;
    params["buckets"] = (end - start) / m_askedBarMs + 2;
    if (m_period.until.isValid())
        params["until"] = apiTime(m_period.until);
    return params;
}

void DensityStrip::take(const QJsonObject& result)
{
    m_barMs = m_askedBarMs;
    m_bars.clear();
    for (const QJsonObject& bucket : objectsOf(result["buckets"]))
        m_bars.append({timeOf(bucket["start"]).toMSecsSinceEpoch(), bucket["events"].toInteger(),
                       bucket["violations"].toInteger()});
    update();
    // Only now is it known how far back the whole log goes.
    const QDateTime oldest = timeOf(result["oldest_at"]);
    if (oldest.isValid() && std::exchange(m_oldest, oldest) != oldest)
        m_call->restart();
}

void DensityStrip::choose(double from, double to)
{
    const auto [start, end] = extent();
    const auto at = [&](double fraction) {
        return start + std::llround(fraction * static_cast<double>(end - start));
    };
    const qint64 now = QDateTime::currentMSecsSinceEpoch();
    const qint64 span = std::max(leastSpanMs, at(to) - at(from));
    const qint64 since = std::min(at(from), now - span);
    const bool reachesNow = since + span >= now - 100;
    const bool reachesOldest = !m_oldest.isValid() || since <= m_oldest.toMSecsSinceEpoch();
    if (reachesNow && reachesOldest && to - from >= 1)
        return setPeriod({});
    setPeriod({QDateTime::fromMSecsSinceEpoch(since),
               reachesNow ? QDateTime{} : QDateTime::fromMSecsSinceEpoch(since + span)});
}

void DensityStrip::zoom(double factor, double around)
{
    choose(around - around * factor, around + (1 - around) * factor);
}

QRectF DensityStrip::plot() const
{
    return QRectF{rect()}.adjusted(4, 4, -4, -QFontMetrics{fontFor(Type::Caption)}.height() - 4);
}

double DensityStrip::fractionAt(double x) const
{
    return std::clamp((x - plot().left()) / plot().width(), 0.0, 1.0);
}

void DensityStrip::paintEvent(QPaintEvent*)
{
    const auto [start, end] = extent();
    const QRectF area = plot();
    const double scale = area.width() / static_cast<double>(end - start);
    QPainter painter{this};
    qint64 peak = 1;
    for (const Bar& bar : std::as_const(m_bars))
        peak = std::max(peak, bar.events);
    painter.setClipRect(area);
    for (const Bar& bar : std::as_const(m_bars)) {
        // By the root, so that a burst does not flatten all the rest.
        const auto paint = [&](qint64 count, Token tone) {
            const double high = count == 0
                                    ? 0
                                    : std::max(3.0, area.height()
                                                        * std::sqrt(static_cast<double>(count)
                                                                    / static_cast<double>(peak)));
            const double wide = static_cast<double>(m_barMs) * scale;
            const double left = std::min(
                area.left() + static_cast<double>(bar.startMs - start) * scale, area.right() - 3);
            painter.fillRect(QRectF{std::floor(left), area.bottom() - high,
                                    std::max(2.0, std::floor(wide) - 1), high},
                             color(tone));
        };
        paint(bar.events, Token::Accent);
        paint(bar.violations, Token::Danger);
    }
    if (m_drag) {
        QColor veil = color(Token::Accent);
        veil.setAlpha(64);
        painter.fillRect(QRectF{area.left() + m_drag->first * area.width(), area.top(),
                                (m_drag->second - m_drag->first) * area.width(), area.height()}
                             .normalized(),
                         veil);
    }
    painter.setClipping(false);
    painter.fillRect(QRectF{area.left(), area.bottom(), area.width(), 1}, color(Token::Divider));
    painter.setFont(fontFor(Type::Caption));
    painter.setPen(color(Token::Muted));
    const QRect labels = rect().adjusted(4, 0, -4, -1);
    painter.drawText(labels, Qt::AlignBottom | Qt::AlignLeft, labelOf(start, end - start));
    painter.drawText(labels, Qt::AlignBottom | Qt::AlignHCenter,
                     tr("Each bar is %1, with blocked events in red")
                         .arg(Wording::duration(static_cast<double>(m_barMs) / 1000)));
    painter.drawText(labels, Qt::AlignBottom | Qt::AlignRight,
                     m_period.until.isValid() ? labelOf(end, end - start) : tr("now"));
    if (hasFocus()) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen({color(Token::Accent), 2});
        painter.drawRoundedRect(rect().adjusted(1, 1, -1, -1), 6, 6);
    }
}

void DensityStrip::keyPressEvent(QKeyEvent* event)
{
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return zoom(0.5, m_period.until.isValid() ? 0.5 : 1);
    case Qt::Key_Minus:
        return zoom(2, 0.5);
    case Qt::Key_Left:
        return choose(-0.25, 0.75);
    case Qt::Key_Right:
        return choose(0.25, 1.25);
    case Qt::Key_Home:
        return setPeriod({});
    default:
        QWidget::keyPressEvent(event);
    }
}

void DensityStrip::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton)
        m_drag.emplace(fractionAt(event->position().x()), fractionAt(event->position().x()));
}

void DensityStrip::mouseMoveEvent(QMouseEvent* event)
{
    if (m_drag) {
        m_drag->second = fractionAt(event->position().x());
        update();
    }
}

void DensityStrip::mouseReleaseEvent(QMouseEvent* event)
{
    if (!m_drag)
        return;
    const double from = m_drag->first;
    const double to = fractionAt(event->position().x());
    m_drag.reset();
    update();
    if (std::abs(to - from) * plot().width() < 4)
        zoom(0.25, to);
    else
        choose(std::min(from, to), std::max(from, to));
}

void DensityStrip::wheelEvent(QWheelEvent* event)
{
    if (event->angleDelta().y() != 0)
        zoom(std::pow(0.7, event->angleDelta().y() / 120.0), fractionAt(event->position().x()));
}

} // namespace cordon::ui
