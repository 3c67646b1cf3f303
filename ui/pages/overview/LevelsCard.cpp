#include "ui/pages/overview/LevelsCard.h"

#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Parts.h"
#include "ui/widgets/Table.h"

#include <QJsonArray>

namespace cordon::ui {
namespace {

struct LevelKind {
    QString title;
    /// %1 stands for the time that it covers.
    QString method;
    QJsonObject events;
};

LevelKind kindOfLevel(const QString& name)
{
    const QString slowest = LevelsCard::tr("95th percentile over %1");
    const QString worst = LevelsCard::tr("Highest sandbox over %1");
    const QHash<QString, LevelKind> kinds{
        {"latency",
         {LevelsCard::tr("Action latency"), slowest, {{"action", QJsonArray{"network", "http"}}}}},
        {"success_rate",
         {LevelsCard::tr("Success rate"),
          LevelsCard::tr("Of allowed actions over %1"),
          {{"source", "agent"}, {"result", "failed"}}}},
        {"spawn", {LevelsCard::tr("Spawn time"), slowest, {{"action", "sandbox"}}}},
        {"violations", {LevelsCard::tr("Violations"), worst, {{"violations", true}}}},
        {"approval_wait", {LevelsCard::tr("Approval wait"), slowest, {{"action", "approval"}}}},
        {"audit_lag", {LevelsCard::tr("Audit lag"), slowest, {}}},
        {"tokens", {LevelsCard::tr("Tokens"), worst, {{"action", "model"}}}}};
    return kinds.value(name, {inert(name), "%1"});
}

QString figureOf(const QJsonValue& value, const QJsonValue& unit)
{
    if (!value.isDouble())
        return QStringLiteral(u"–");
    if (unit == "percent")
        return LevelsCard::tr("%1%").arg(QLocale{}.toString(value.toDouble(), 'g', 3));
    return unit == "seconds" ? Wording::duration(value.toDouble())
                             : Wording::amount(value.toDouble());
}

TableRow rowOfLevel(const QJsonObject& level)
{
    const LevelKind kind = kindOfLevel(level["name"].toString());
    Status state{LevelsCard::tr("Met"), "check", Token::Ok};
    if (!level["met"].toBool())
        state = {LevelsCard::tr("Missed"), "warning", Token::Danger};
    else if (!level["value"].isDouble())
        state = {LevelsCard::tr("No data"), "minus", Token::Muted};
    const QString bound =
        level["unit"] == "percent" ? QStringLiteral(u"≥ ") : QStringLiteral(u"≤ ");
    return {level["name"].toString(),
            {{kind.title},
             Cell::muted(
                 dotted({kind.method.arg(Wording::duration(level["window_ms"].toDouble() / 1000)),
                         textOf(level["sandbox"])})),
             {figureOf(level["value"], level["unit"]), Token::Text, Type::Strong},
             Cell::muted(bound + figureOf(level["threshold"], level["unit"])),
             Cell::of(state)},
            level};
}

} // namespace

LevelsCard::LevelsCard(Context& context)
{
    setProperty("look", "card");
    using Column = Table::Column;
    auto* table = new Table{"levels",
                            tr("Service levels"),
                            {{tr("Measure")},
                             {tr("How"), Column::Wide},
                             {tr("Now"), Column::Number},
                             {tr("Threshold"), Column::Number},
                             {tr("State")}}};
    table->growTo(12);
    table->viewport()->setCursor(Qt::PointingHandCursor);
    QBoxLayout* top =
        row(8, {Grow{new Text{tr("Service levels"), Type::Section}},
                pressing(button("thresholds", tr("Set thresholds"), "quiet"), this,
                         [&context] { emit context.go.toSettings(SettingsTab::Alerts); })});
    top->setContentsMargins(12, 4, 4, 0);
    fill(this, column(0, {top, table}), 4);

    auto* levels =
        new LiveCall{this, context.link(), "levels.get", [table](const Reply& reply) {
                         QList<TableRow> rows;
                         for (const QJsonObject& level : objectsOf(reply.result["levels"]))
                             rows.append(rowOfLevel(level));
                         table->setRows(rows);
                     }};
    levels->refreshEvery(std::chrono::seconds{5});
    const auto open = [&context](const QJsonObject& level) {
        QJsonObject filter = kindOfLevel(level["name"].toString()).events;
        filter["since"] =
            apiTime(QDateTime::currentDateTimeUtc().addMSecs(-level["window_ms"].toInteger()));
        if (level["sandbox"].isString())
            filter["sandbox"] = level["sandbox"];
        emit context.go.toEvents(filter);
    };
    connect(table, &Table::chosen, this, open);
    connect(table, &Table::clicked, this, [table, open] { open(table->selected()); });
}

} // namespace cordon::ui
