#include "ui/pages/rules/RuleKinds.h"

namespace cordon::ui {

QList<RuleKind> RuleKinds::all()
{
    const QStringList verdicts{"allow", "ask", "deny"};
    return {
        {"network", tr("Host"), verdicts, "api.example.com",
         tr("A name, with :port if that is not 443. *.example.com covers the names below it.")},
        {"requests", tr("Request"), verdicts, "GET api.example.com/v1/**",
         tr("Methods, if not all, and then a host with its path. ** covers any depth.")},
        {"files",
         tr("File"),
         {"locked", "hidden", "watched"},
         "deploy/**",
         tr("A name at any depth, or a path from the project’s top folder.")},
        {"commands", tr("Command"), verdicts, "terraform destroy",
         tr("Its first words. The guest enforces this, so it stops mistakes and not an attacker.")},
        {"mcp", tr("MCP tool"), verdicts, "github/delete_*",
         tr("A server and its tool, with a slash between them.")},
        {"actions",
         tr("Sensitive action"),
         {"deny"},
         "git.push",
         tr("These always ask. A rule can only refuse them outright.")}};
}

RuleKind RuleKinds::of(const QString& table)
{
    const QList<RuleKind> kinds = all();
    const auto found = std::ranges::find(kinds, table, &RuleKind::table);
    return found == kinds.end() ? RuleKind{} : *found;
}

Status RuleKinds::effect(const QString& key)
{
    if (key == "allow" || key == "ask" || key == "deny")
        return Wording::verdict(key);
    if (key == "locked" || key == "checked")
        return {key == "locked" ? tr("Lock") : tr("Check"), "lock", Token::Danger};
    if (key == "hidden")
        return {tr("Hide"), "blocked", Token::Danger};
    if (key == "guarded")
        return Wording::verdict("ask");
    return key == "watched" ? Status{tr("Watch"), "search", Token::Accent} : Status{};
}

QString RuleKinds::layerTitle(const QString& layer)
{
    return QHash<QString, QString>{
        {"built_in", tr("Built in")}, {"administrator", tr("Administrator")},
        {"user", tr("Mine")},         {"project", tr("Project")},
        {"run", tr("One run")},       {"approvals", tr("From approvals")}}
        .value(layer, inert(layer));
}

} // namespace cordon::ui
