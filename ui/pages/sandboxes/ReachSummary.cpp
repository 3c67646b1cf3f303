#include "ui/pages/sandboxes/ReachSummary.h"

#include "ui/widgets/Parts.h"

#include <QJsonArray>

namespace cordon::ui {
namespace {

QString firstFew(const QStringList& names)
{
    constexpr int mostNamed = 4;
    const int rest = static_cast<int>(names.size()) - mostNamed;
    if (rest <= 1)
        return QLocale{}.createSeparatedList(names);
    return ReachSummary::tr("%1 and %n more", nullptr, rest).arg(names.first(mostNamed).join(", "));
}

void describeFiles(const QJsonObject& access, QList<Status>& lines)
{
    const QString writes = access["writes"].toString();
    const QString pattern =
        writes == "none" ? ReachSummary::tr("It can read %1, and change nothing.")
        : writes == "reviewed"
            ? ReachSummary::tr("It can read %1. Its changes wait for your review.")
            : ReachSummary::tr("It can read and change %1.");
    lines.append({pattern.arg(textOf(access["workspace"])), "folder"});
    QStringList guards{
        access["strict"].toBool()
            ? ReachSummary::tr("Git hooks, agent settings and CI files are locked. It asks before "
                               "it deletes a file.")
            : ReachSummary::tr(
                  "Git hooks are locked. It asks before it changes agent settings or CI files.")};
    if (const QStringList locked = textsOf(access["locked"]); !locked.isEmpty())
        guards.append(ReachSummary::tr("Also locked: %1.").arg(firstFew(locked)));
    if (const QStringList hidden = textsOf(access["hidden"]); !hidden.isEmpty())
        guards.append(ReachSummary::tr("Hidden: %1.").arg(firstFew(hidden)));
    lines.append({guards.join(' '), "lock"});
}

void describeNetwork(const QJsonObject& access, QList<Status>& lines)
{
    QStringList open;
    QStringList readable;
    for (const QJsonObject& host : objectsOf(access["hosts"])) {
        const QString name = textOf(host["host"]);
        (host["read_only"].toBool() ? readable : open)
            .append(name.endsWith(":443") ? name.chopped(4) : name);
    }
    open.removeDuplicates();
    readable.removeDuplicates();
    if (open.contains("*") || open.contains("*:*")) {
        lines.append({ReachSummary::tr("It can connect to any public host, without asking."),
                      "globe", Token::Warning});
        return;
    }
    QStringList words;
    if (!open.isEmpty())
        words.append(ReachSummary::tr("It can connect to %1.").arg(firstFew(open)));
    if (!readable.isEmpty())
        words.append(ReachSummary::tr("It can download from %1.").arg(firstFew(readable)));
    if (access["asks"].toBool())
        words.append(words.isEmpty() ? ReachSummary::tr("It asks you before each connection.")
                                     : ReachSummary::tr("It asks you before any other host."));
    else
        words.append(words.isEmpty() ? ReachSummary::tr("It can reach no host.")
                                     : ReachSummary::tr("Other hosts are refused."));
    lines.append({words.join(' '), "globe"});
}

void describeSecrets(const QJsonObject& access, QList<Status>& lines)
{
    QStringList words;
    const bool reachesNothing = access["offline"].toBool() && access["hosts"].toArray().isEmpty();
    for (const QJsonObject& secret : objectsOf(reachesNothing ? QJsonValue{} : access["secrets"])) {
        const QString name = textOf(secret["name"]);
        if (secret["available"].toBool())
            words.append(ReachSummary::tr("%1 goes only to %2.")
                             .arg(name, firstFew(textsOf(secret["hosts"]))));
        else if (!secret["optional"].toBool())
            lines.append({ReachSummary::tr("The secret %1 is not stored yet.").arg(name), "warning",
                          Token::Warning});
    }
    if (!words.isEmpty())
        words.append(ReachSummary::tr("The sandbox never sees a value."));
    if (const QStringList hosts = textsOf(access["ssh_hosts"]); !hosts.isEmpty())
        words.append(ReachSummary::tr("Your SSH keys can be used on %1.").arg(firstFew(hosts)));
    lines.append(
        {words.isEmpty() ? ReachSummary::tr("It gets none of your secrets.") : words.join(' '),
         "key"});
}

void describeLimits(const QJsonObject& access, QList<Status>& lines)
{
    QStringList words{ReachSummary::tr("It gets %1 of memory and %n processor(s), for up to %2.",
                                       nullptr, access["cpus"].toInt())
                          .arg(Wording::size(access["memory_bytes"].toInteger()),
                               Wording::duration(access["ttl_ms"].toDouble() / 1000))};
    if (const double tokens = access["tokens_per_day"].toDouble(); tokens > 0)
        words.append(
            ReachSummary::tr("It asks after %1 tokens in a day.").arg(Wording::amount(tokens)));
    if (access["sudo"].toBool())
        words.append(ReachSummary::tr("It has sudo inside the sandbox."));
    lines.append({words.join(' '), "gauge"});
}

} // namespace

ReachSummary::ReachSummary() : m_lines{column(12, {})}
{
    setObjectName("reach");
    fill(this, m_lines, 0);
}

void ReachSummary::take(const Reply& reply)
{
    if (!reply.ok()) {
        setLines({{reply.error, "warning", Token::Danger}});
        return;
    }
    QList<Status> lines;
    for (const auto describe : {describeFiles, describeNetwork, describeSecrets, describeLimits})
        describe(reply.result, lines);
    for (const QJsonValue warning : reply.result["warnings"].toArray())
        lines.append({sentence(warning.toString()), "warning", Token::Warning});
    setLines(lines);
}

void ReachSummary::remark(const QString& words)
{
    setLines({{words, "info"}});
}

void ReachSummary::setLines(const QList<Status>& lines)
{
    QStringList words;
    std::ranges::transform(lines, std::back_inserter(words), &Status::word);
    if (words == std::exchange(m_shown, words))
        return;
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    for (const Status& line : lines)
        m_lines->addWidget(iconLine(line));
    setAccessibleName(words.join(' '));
}

} // namespace cordon::ui
