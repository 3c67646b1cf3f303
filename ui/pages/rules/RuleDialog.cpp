#include "ui/pages/rules/RuleDialog.h"

#include "ui/pages/rules/RuleKinds.h"

#include <QComboBox>
#include <QLineEdit>

namespace cordon::ui {

QJsonObject listEdit(const QString& op, const QJsonObject& rule)
{
    return {{"op", op}, {"table", rule["table"]}, {"key", rule["key"]}, {"value", rule["value"]}};
}

RuleDialog::RuleDialog(QWidget* parent, const QJsonObject& rule, const QStringList& layers,
                       const Save& save)
    : FormDialog{parent, rule.contains("line") ? tr("Change the rule") : tr("Add a rule"),
                 tr("Save")}
{
    Choices kinds;
    for (const RuleKind& kind : RuleKinds::all())
        kinds.append({kind.table, kind.title});
    QComboBox* kind = comboBox("ruleKind", tr("Kind"), kinds);
    QComboBox* effect = comboBox("ruleEffect", tr("Effect"));
    add(holding(row(12, {Grow{labelled(kind)}, Grow{labelled(effect)}})));
    QLineEdit* pattern = lineEdit("rulePattern", tr("Rule"), {}, Type::Code);
    Text* hint = caption();
    add(holding(column(4, {labelled(pattern), hint})));
    const QHash<QString, QString> places{{"user", tr("All my projects")},
                                         {"project", tr("This project, in its .cordon.toml")},
                                         {"administrator", tr("Everybody on this computer")},
                                         {"run", tr("Runs with this policy file")}};
    Choices where;
    for (const QString& name : layers)
        where.append({name, places.value(name)});
    QComboBox* layer = addChoice("ruleLayer", tr("For"), where);

    const auto follow = [=] {
        const RuleKind chosen = RuleKinds::of(chosenIn(kind));
        const QString before = chosenIn(effect);
        effect->clear();
        for (const QString& key : chosen.keys)
            effect->addItem(RuleKinds::effect(key).word, key);
        choose(effect, before);
        pattern->setPlaceholderText(chosen.example);
        hint->setText(chosen.hint);
    };
    choose(kind, rule["table"].toString());
    follow();
    connect(kind, &QComboBox::currentIndexChanged, this, follow);
    choose(effect, rule["key"].toString());
    choose(layer, rule["layer"].toString());
    layer->setEnabled(!rule.contains("line"));
    pattern->setText(rule["value"].toString());
    pattern->setFocus();

    ask([=, this] {
        const QString typed = pattern->text().trimmed();
        const QJsonObject next{
            {"table", chosenIn(kind)}, {"key", chosenIn(effect)}, {"value", typed}};
        if (typed.isEmpty())
            return refuse(tr("Type what the rule is about."), pattern);
        QJsonArray edits{listEdit("add", next)};
        if (rule.contains("line") && rule["table"] == next["table"] && rule["key"] == next["key"]) {
            QJsonObject inPlace = listEdit("replace", next);
            inPlace["replaces"] = rule["value"];
            edits[0] = inPlace;
        } else if (rule.contains("line")) {
            edits.append(listEdit("remove", rule));
        }
        save(chosenIn(layer), edits, finisher());
    });
}

} // namespace cordon::ui
