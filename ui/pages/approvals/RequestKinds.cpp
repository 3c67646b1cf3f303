#include "ui/pages/approvals/RequestKinds.h"

#include <QHash>

namespace cordon::ui {

Choices RequestKinds::all()
{
    return {{{}, tr("All kinds")},
            {"connection", tr("Connections")},
            {"file", tr("Files")},
            {"push", tr("Pushes")},
            {"api", tr("API calls")},
            {"mcp", tr("MCP tools")},
            {"command", tr("Commands")},
            {"budget", tr("Budget")},
            {"keys", tr("Keys and sensitive data")}};
}

bool RequestKinds::covers(const QString& kind, const QString& action)
{
    static const QHash<QString, QString> byFamily{
        {"network", "connection"}, {"file", "file"},    {"git", "push"}, {"mcp", "mcp"},
        {"process", "command"},    {"model", "budget"}, {"ssh", "keys"}, {"secret", "keys"},
        {"scan", "keys"}};
    return kind.isEmpty() || kind == byFamily.value(action.section('.', 0, 0), "api");
}

} // namespace cordon::ui
