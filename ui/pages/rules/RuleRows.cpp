#include "ui/pages/rules/RuleRows.h"

#include "ui/client/EngineWords.h"
#include "ui/pages/rules/RuleKinds.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace cordon::ui {
namespace {

QString spelled(const QJsonValue& value)
{
    return value.isString() ? textOf(value)
                            : inert(QString::fromUtf8(QJsonDocument{QJsonArray{value}}.toJson(
                                                          QJsonDocument::Compact))
                                        .mid(1)
                                        .chopped(1));
}

bool awaitsTrust(const QJsonObject& layer, const QJsonObject& rule)
{
    const QString key = rule["key"].toString();
    if (layer["trusted"] != false
        || QStringList{"deny", "locked", "hidden", "watched"}.contains(key))
        return false;
    const QString mark =
        rule["form"] == "item" ? spelled(rule["value"]) : rule["name"].toString(key);
    return key == "allow" || key == "ask" || !textsOf(layer["widens"]).filter(mark).isEmpty();
}

} // namespace

QList<Table::Column> RuleRows::columns()
{
    return {{tr("Effect")},
            {tr("Rule"), Table::Column::Wide},
            {tr("From")},
            {tr("Last used"), Table::Column::Optional},
            {tr("Kind"), Table::Column::Optional}};
}

QString RuleRows::origin(const QJsonObject& layer, const QJsonObject& rule)
{
    if (rule.contains("owner"))
        return (rule["scope"] == "project" ? tr("Approved for the project %1")
                                           : tr("Approved for %1"))
            .arg(textOf(rule["owner"]));
    const QString title = RuleKinds::layerTitle(layer["layer"].toString());
    return rule.contains("line") ? tr("%1, line %2").arg(title).arg(rule["line"].toInt())
                                 : localReason(textOf(rule["origin"].toString(title)));
}

QList<TableRow> RuleRows::of(const QJsonObject& layer)
{
    QList<TableRow> rows;
    for (QJsonObject rule : objectsOf(layer["rules"])) {
        rule["layer"] = layer["layer"];
        const QString table = textOf(rule.value("table"));
        const QString key = textOf(rule.value("key"));
        Status effect = rule.value("form") == "item" ? RuleKinds::effect(key) : Status{};
        QString words = spelled(rule.value("value"));
        QString kind = RuleKinds::of(table).title;
        if (effect.word.isEmpty()) {
            const QString name = key + textOf(rule.value("name"));
            words = (table.isEmpty() ? name : '[' + table + "] " + name) + " = " + words;
            effect = {tr("Set"), "settings"};
            kind = tr("Setting");
        }
        if (awaitsTrust(layer, rule))
            effect = {tr("%1, once trusted").arg(effect.word), "clock", Token::Warning};
        const QDateTime used = timeOf(rule.value("last_used"));
        const QString from = origin(layer, rule);
        rows.append(
            {dotted({from, key, words}),
             {Cell::of(effect), Cell::code(words), Cell::muted(from),
              used.isValid() ? Cell{Wording::moment(used)}
                             : Cell::muted(rule.contains("last_used") ? tr("Not yet") : QString{}),
              Cell::muted(kind)},
             rule});
    }
    return rows;
}

} // namespace cordon::ui
