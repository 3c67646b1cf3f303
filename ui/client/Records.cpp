#include "ui/client/Records.h"

#include "engine/base/Text.h"
#include "ui/client/EngineWords.h"

#include <QJsonArray>
#include <QRegularExpression>
#include <QUrl>

#include <algorithm>

namespace cordon::ui {
namespace {

/// Look-alike letters must not pass for a familiar host.
QString targetOf(const QJsonValue& resource)
{
    QString name = textOf(resource["name"]);
    const bool ascii = std::ranges::all_of(name, [](QChar unit) { return unit.unicode() < 0x80; });
    if (ascii || resource["type"].toString() != "host")
        return name;
    const QString host = name.section(':', 0, 0);
    const QByteArray punycode = QUrl::toAce(host);
    return QString::fromLatin1(punycode.isEmpty() ? QUrl::toPercentEncoding(host) : punycode)
           + name.mid(host.size());
}

/// A change to several files names their absolute paths, joined by commas. A long list ends in
/// "and N more".
QStringList pathsOf(const QJsonObject& approval)
{
    static const QRegularExpression between{", (?=/|and \\d+ more$)"};
    const QJsonValue resource = approval["resource"];
    if (resource["type"] != "file")
        return {};
    const QString name = textOf(resource["name"]);
    const QJsonValue action = approval["action"];
    return action == "file.write" || action == "file.keep" ? name.split(between)
                                                           : QStringList{name};
}

QString commandLineOf(QStringList words)
{
    if (words.size() == 3 && words[0] == "bash" && words[1] == "-c")
        return words[2];
    for (QString& word : words) {
        if (word.isEmpty() || word.contains(' '))
            word = '\'' + word.replace('\'', "'\\''") + '\'';
    }
    return words.join(' ');
}

/// Names are in the order of the enumerators.
template <typename Enum>
Enum enumOf(const QJsonValue& value, const QStringList& names, Enum unknown)
{
    const qsizetype index = names.indexOf(value.toString());
    return index < 0 ? unknown : static_cast<Enum>(index);
}

} // namespace

QString textOf(const QJsonValue& value)
{
    return inert(value.toString());
}

QDateTime timeOf(const QJsonValue& value)
{
    return QDateTime::fromString(value.toString(), Qt::ISODateWithMs);
}

QStringList textsOf(const QJsonValue& value)
{
    QStringList texts;
    for (const auto& item : value.toArray())
        texts.append(textOf(item));
    return texts;
}

QList<QJsonObject> objectsOf(const QJsonValue& value)
{
    QList<QJsonObject> objects;
    for (const auto& item : value.toArray())
        objects.append(item.toObject());
    return objects;
}

QString apiTime(const QDateTime& time)
{
    return time.toUTC().toString(Qt::ISODateWithMs);
}

QString inert(const QString& text)
{
    // Each event has twenty such strings, and nearly all are plain.
    const bool plain =
        std::ranges::all_of(text, [](QChar unit) { return unit >= ' ' && unit <= '~'; });
    return plain ? text : QString::fromStdString(printable(text.toStdString()));
}

QString inertLines(const QString& text)
{
    QStringList lines = text.split('\n');
    for (QString& line : lines)
        line = inert(line);
    return lines.join('\n');
}

QString sentence(const QString& words)
{
    QString text = inert(localReason(words.simplified()));
    if (text.isEmpty())
        return text;
    // A file's name or a host keeps its case.
    const QString first = text.section(' ', 0, 0);
    if (std::ranges::all_of(first, [](QChar unit) { return unit.isLetter(); }))
        text[0] = text[0].toUpper();
    return text.endsWith('.') || text.endsWith('?') ? text : text + '.';
}

QString plainToolTip(const QString& text)
{
    return "<qt>" + shortened(text, 1000).toHtmlEscaped() + "</qt>";
}

QString dotted(QStringList parts)
{
    parts.removeAll(QString{});
    return parts.join(QStringLiteral(u" · "));
}

QString shortened(const QString& text, qsizetype maxLength)
{
    return text.size() > maxLength ? text.left(maxLength) + QChar{0x2026} : text;
}

QJsonObject firstTerminal()
{
    return {{"rows", 24}, {"columns", 80}, {"term", "xterm-256color"}};
}

Sandbox Sandbox::from(const QJsonObject& json)
{
    const QJsonValue exitStatus = json["exit_status"];
    return {.id = json["id"].toString(),
            .name = textOf(json["name"]),
            .state = enumOf(json["state"],
                            {"starting", "running", "paused", "stopping", "stopped", "removed"},
                            State::Running),
            .workspace = textOf(json["workspace"]),
            .agent = textOf(json["agent"]),
            .command = commandLineOf(textsOf(json["command"])),
            .isolation = textOf(json["isolation_level"]),
            .memoryBytes = json["memory_bytes"].toInteger(),
            .cpus = json["cpus"].toInt(),
            .keep = json["keep"].toBool(),
            .createdAt = timeOf(json["created_at"]),
            .exitStatus = exitStatus.isDouble() ? std::optional{exitStatus.toInt()} : std::nullopt,
            .endReason = sentence(json["end_reason"].toString()),
            .waiting = json["waiting"].toInt(),
            .violations = json["violations"].toInt(),
            .isolated = json["isolated"].isObject(),
            .hasTerminal = json["terminal"].toBool(),
            .json = json};
}

Approval Approval::from(const QJsonObject& json)
{
    QStringList context = textsOf(json["context"]);
    std::ranges::transform(context, context.begin(), localReason);
    return {.id = json["id"].toString(),
            .requestHash = json["request_hash"].toString(),
            .status = enumOf(json["status"], {"pending", "approved", "denied", "expired"},
                             Status::Expired),
            .sandbox = textOf(json["sandbox"]),
            .project = textOf(json["project"]),
            .action = textOf(json["action"]),
            .target = targetOf(json["resource"]),
            .paths = pathsOf(json),
            .summary = localDeed(textOf(json["summary"])),
            .danger = textOf(json["danger"]),
            .context = context,
            .reason = sentence(json["reason"].toString()),
            .process = textOf(json["process"]),
            .hasDetail = json["detail"].isNull() || !json["detail"].toString().isEmpty(),
            .waiting = json["waiting"].toInt(1),
            .scopes = textsOf(json["scopes"]),
            .createdAt = timeOf(json["created_at"]),
            .expiresAt = timeOf(json["expires_at"]),
            .extendable = json["extendable"].toBool()};
}

int Approval::fileCount() const
{
    const auto count = static_cast<int>(paths.size());
    const bool cut = count > 1 && !paths.last().startsWith('/');
    return cut ? count - 1 + paths.last().section(' ', 1, 1).toShort() : count;
}

AuditEvent AuditEvent::from(const QJsonObject& json)
{
    const QJsonValue params = json["input_params"];
    const QStringList words = textsOf(params["argv"]);
    return {.seq = json["seq"].toInteger(),
            .time = timeOf(json["timestamp"]),
            .source = textOf(json["source"]),
            .action = textOf(json["action"]),
            .target = targetOf(json["resource"]),
            .renamedFrom = textOf(params["from"]),
            .requested = textOf(params["action"]),
            .sandbox = textOf(json["sandbox_info"]["name"]),
            .sandboxId = json["sandbox_info"]["sandbox_id"].toString(),
            .isolation = textOf(json["sandbox_info"]["isolation_level"]),
            .violation = textOf(json["violation"]),
            .status = textOf(json["result"]["status"]),
            .output = sentence(json["result"]["output"].toString()),
            .approvalStatus = textOf(json["approval_status"]),
            .approvalBy = textOf(json["approval_by"]),
            .process = textOf(params["process"]),
            .summary =
                words.isEmpty() ? textOf(params["summary"]).remove('*') : commandLineOf(words),
            .method = textOf(params["method"]),
            .httpStatus = json["action"] == "http.request" ? params["status"].toInt() : 0,
            .rule = textOf(params["rule"]),
            .reportedByGuest = params["reported_by"].toString() == "guest",
            .enforcedByGuest = params["enforced_by"].toString() == "guest",
            .json = json};
}

} // namespace cordon::ui
