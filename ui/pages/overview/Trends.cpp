#include "ui/pages/overview/Trends.h"

#include "ui/pages/overview/Chart.h"
#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Parts.h"

#include <QComboBox>
#include <QJsonArray>
#include <QJsonDocument>

#include <cmath>

namespace cordon::ui {
namespace {

constexpr int bucketsShown = 60;
constexpr int useSeconds = 300;
constexpr auto memoryMetric = "cordon_sandbox_memory_bytes";
constexpr auto processorMetric = "cordon_sandbox_cpu_seconds_total";
constexpr std::chrono::seconds measuringInterval{5};

QString percentOf(double cores)
{
    return Trends::tr("%1%").arg(QLocale{}.toString(cores * 100, 'f', 0));
}

QString bytesOf(double bytes)
{
    return Wording::size(static_cast<qint64>(bytes));
}

} // namespace

Trends::Trends(Context& context, QWidget* page)
    : QObject{page}, m_context{context},
      m_widgets{comboBox("span", tr("The time that the charts cover"),
                         {{"5", tr("Last 5 minutes")},
                          {"60", tr("Last hour")},
                          {"1440", tr("Last 24 hours")}}),
                new Chart{"chartEvents", tr("Activity"), Token::Accent, 4, Wording::amount},
                new Chart{"chartViolations", tr("Violations"), Token::Danger, 4, Wording::amount},
                new Chart{"chartTokens", tr("Tokens"), Token::Accent, 400, Wording::amount},
                new Chart{"chartProcessor", tr("CPU"), Token::Accent, 0.4, percentOf},
                new Chart{"chartMemory", tr("Memory"), Token::Accent, 1 << 30, bytesOf}}
{
    m_clock.start();
    auto* activity = new LiveCall{page, context.link(), "audit.activity",
                                  [this] {
                                      return QJsonObject{{"bucket_seconds", bucketSeconds()},
                                                         {"buckets", bucketsShown + 1},
                                                         {"tokens", true}};
                                  },
                                  [this](const Reply& reply) { showActivity(reply.result); }};
    activity->refreshEvery(measuringInterval);
    connect(&context.engine, &EngineState::recorded, activity, &LiveCall::refresh);
    connect(m_widgets.span, &QComboBox::currentIndexChanged, activity, &LiveCall::restart);
    lead(m_widgets.events, {});
    lead(m_widgets.violations, {{"violations", true}});
    lead(m_widgets.tokens, {{"action", "model"}});

    const auto whileAnyRuns = [this]() -> std::optional<QJsonObject> {
        const auto isUp = [](const Sandbox& sandbox) {
            return sandbox.state != Sandbox::State::Stopped;
        };
        if (std::ranges::any_of(m_context.engine.sandboxes().records(), isUp))
            return QJsonObject{{"names", QJsonArray{memoryMetric, processorMetric}}};
        takeMetrics({});
        return std::nullopt;
    };
    auto* use = new LiveCall{page, context.link(), "metrics.get", whileAnyRuns,
                             [this](const Reply& reply) { takeMetrics(reply.result); }};
    use->refreshEvery(measuringInterval);
    for (const Chart* chart : {m_widgets.processor, m_widgets.memory}) {
        const auto open = [this] { emit m_context.go.toPage(Page::Sandboxes); };
        connect(chart, &Chart::valueChosen, this, open);
        connect(chart, &Chart::momentChosen, this, open);
    }
    showActivity({});
    showUse();
}

int Trends::bucketSeconds() const
{
    return chosenIn(m_widgets.span).toInt();
}

void Trends::lead(Chart* chart, const QJsonObject& filter)
{
    const auto open = [this, filter](qint64 fromAgo, qint64 toAgo) {
        const QDateTime now = QDateTime::currentDateTimeUtc();
        QJsonObject within = filter;
        within["since"] = apiTime(now.addSecs(-fromAgo));
        if (toAgo > 0)
            within["until"] = apiTime(now.addSecs(-toAgo));
        emit m_context.go.toEvents(within);
    };
    connect(chart, &Chart::valueChosen, this,
            [this, open] { open(qint64{bucketSeconds()} * (bucketsShown + 1), 0); });
    connect(chart, &Chart::momentChosen, this, [this, open](double secondsAgo) {
        const qint64 reach = qint64{3} * bucketSeconds();
        open(std::llround(secondsAgo) + reach, std::llround(secondsAgo) - reach);
    });
}

void Trends::showActivity(const QJsonObject& result)
{
    const QList<QJsonObject> buckets = objectsOf(result["buckets"]);
    const auto show = [&](Chart* chart, const QString& member,
                          const std::function<QString(double)>& total) {
        QList<QPointF> points;
        double sum = 0;
        for (const QJsonObject& bucket : buckets) {
            points.append({static_cast<double>((points.size() - bucketsShown) * bucketSeconds()),
                           bucket[member].toDouble()});
            sum += points.last().y();
        }
        chart->set(points, bucketsShown * bucketSeconds(), total(sum),
                   tr("Per %1").arg(Wording::duration(bucketSeconds())));
    };
    show(m_widgets.events, "events",
         [](double sum) { return tr("%Ln event(s)", nullptr, static_cast<int>(sum)); });
    show(m_widgets.violations, "violations",
         [](double sum) { return tr("%Ln blocked", nullptr, static_cast<int>(sum)); });
    show(m_widgets.tokens, "tokens", Wording::amount);
}

void Trends::takeMetrics(const QJsonObject& result)
{
    const qint64 now = m_clock.elapsed();
    if (!m_samples.isEmpty() && now - m_measuredAtMs < 1000)
        return;
    Sample sample{.atMs = now};
    QHash<QString, double> seconds;
    for (const QJsonObject& each : objectsOf(result["samples"])) {
        const double value = each["value"].toDouble();
        if (each["name"] == memoryMetric) {
            sample.bytes += value;
        } else if (each["name"] == processorMetric) {
            const QString key =
                QJsonDocument{each["labels"].toObject()}.toJson(QJsonDocument::Compact);
            seconds.insert(key, value);
            sample.cores += std::max(0.0, value - m_processorSeconds.value(key, value));
        }
    }
    sample.cores *=
        1000.0 / static_cast<double>(std::max<qint64>(1, now - std::exchange(m_measuredAtMs, now)));
    m_processorSeconds = seconds;
    m_samples.append(sample);
    m_samples.removeIf(
        [now](const Sample& old) { return now - old.atMs > qint64{useSeconds} * 1000; });
    showUse();
}

void Trends::showUse()
{
    const Sample latest = m_samples.value(m_samples.size() - 1);
    const auto pointsOf = [&](double Sample::* measure) {
        QList<QPointF> points;
        for (const Sample& sample : m_samples)
            points.append({static_cast<double>(sample.atMs - latest.atMs) / 1000, sample.*measure});
        // The same line each time, so that nothing is drawn again while nothing runs.
        const bool flat =
            std::ranges::all_of(points, [](const QPointF& point) { return point.y() == 0; });
        return flat ? QList<QPointF>{{-5, 0}, {0, 0}} : points;
    };
    m_widgets.processor->set(pointsOf(&Sample::cores), useSeconds, percentOf(latest.cores),
                             tr("Of one core, all sandboxes"));
    m_widgets.memory->set(pointsOf(&Sample::bytes), useSeconds, bytesOf(latest.bytes),
                          tr("Resident, all sandboxes"));
}

} // namespace cordon::ui
