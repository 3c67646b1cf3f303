#include "tests/gui/ScriptedEngine.h"

#include <QDateTime>
#include <QJsonArray>
#include <QJsonDocument>

namespace cordon::test {
namespace {

QJsonObject merged(QJsonObject base, const QJsonObject& members)
{
    for (auto member = members.begin(); member != members.end(); ++member)
        base[member.key()] = member.value();
    return base;
}

QJsonObject put(QList<QJsonObject>& all, const QJsonObject& example, const QJsonObject& members)
{
    for (QJsonObject& known : all) {
        if (known["id"] == example["id"])
            return known = merged(known, members);
    }
    return all.emplace_back(merged(example, members));
}

QJsonArray arrayOf(const QList<QJsonObject>& objects)
{
    QJsonArray array;
    for (const QJsonObject& object : objects)
        array.append(object);
    return array;
}

void send(QLocalSocket* client, QJsonObject message)
{
    message["jsonrpc"] = "2.0";
    if (client != nullptr && client->state() == QLocalSocket::ConnectedState)
        client->write(QJsonDocument{message}.toJson(QJsonDocument::Compact) + '\n');
}

} // namespace

QString inSeconds(qint64 seconds)
{
    return QDateTime::currentDateTimeUtc().addSecs(seconds).toString(Qt::ISODateWithMs);
}

QJsonObject aboutAction(const QString& action, const QString& name, const QString& summary,
                        const QString& detail, const QString& danger)
{
    QJsonObject members =
        aboutFiles(action, name, "it changes something outside the sandbox", detail);
    members["resource"] = QJsonObject{{"type", "url"}, {"name", name}};
    members["summary"] = summary;
    members["danger"] = danger;
    members["context"] =
        QJsonArray{"This host is new to the project.", "This run has sent it nothing."};
    return members;
}

QJsonObject request(const QString& method, int status)
{
    return {{"input_params", QJsonObject{{"method", method}, {"status", status}}}};
}

QJsonObject aboutFiles(const QString& action, const QString& name, const QString& reason,
                       const QString& diff)
{
    return {{"sandbox", "shop"},
            {"action", action},
            {"resource", QJsonObject{{"type", action == "file.delete_many" ? "folder" : "file"},
                                     {"name", name}}},
            {"reason", reason},
            {"process", "node scripts/setup.js"},
            {"scopes", QJsonArray{"once"}},
            {"detail", diff}};
}

QJsonObject violation(const QString& kind, const QString& reason, const QJsonObject& inputParams)
{
    return {{"violation", kind},
            {"input_params", inputParams},
            {"result", QJsonObject{{"status", "denied"}, {"output", reason}}}};
}

ScriptedEngine::ScriptedEngine()
{
    connect(&m_server, &QLocalServer::newConnection, this, &ScriptedEngine::accept);
    start();
}

void ScriptedEngine::start()
{
    if (!m_server.isListening() && !m_server.listen(socketPath()))
        qFatal("cannot listen: %s", qPrintable(m_server.errorString()));
}

void ScriptedEngine::stop()
{
    m_server.close();
    qDeleteAll(m_server.findChildren<QLocalSocket*>());
    m_approvals.clear();
}

void ScriptedEngine::accept()
{
    QLocalSocket* client = m_server.nextPendingConnection();
    connect(client, &QLocalSocket::readyRead, this, [this, client] {
        while (client->canReadLine()) {
            const QJsonObject request = QJsonDocument::fromJson(client->readLine()).object();
            const Call call{request["id"], request["method"].toString(),
                            request["params"].toObject(), client};
            m_calls.append(call);
            if (!m_held.contains(call.method))
                answer(call, resultOf(call));
        }
    });
}

void ScriptedEngine::tellAll(const QString& method, const QJsonObject& params)
{
    for (QLocalSocket* client : m_server.findChildren<QLocalSocket*>())
        send(client, {{"method", method}, {"params", params}});
}

void ScriptedEngine::answer(const Call& call, const QJsonObject& result)
{
    send(call.client, {{"id", call.id}, {"result", result}});
}

void ScriptedEngine::refuse(const Call& call, const QString& message)
{
    send(call.client,
         {{"id", call.id}, {"error", QJsonObject{{"code", -32000}, {"message", message}}}});
}

void ScriptedEngine::reportProgress(const Call& call, const QString& step)
{
    send(call.client,
         {{"method", "progress"}, {"params", QJsonObject{{"request", call.id}, {"step", step}}}});
}

QList<ScriptedEngine::Call> ScriptedEngine::calls(const QString& method) const
{
    QList<Call> matching = m_calls;
    matching.removeIf([&](const Call& call) { return call.method != method; });
    return matching;
}

QJsonObject ScriptedEngine::putSandbox(const QString& name, const QJsonObject& members)
{
    const QJsonObject example{{"id", "id-" + name},
                              {"name", name},
                              {"state", "running"},
                              {"workspace", "/home/dev/" + name},
                              {"command", QJsonArray{"bash"}},
                              {"isolation_level", "hardware"},
                              {"memory_bytes", qint64{4} << 30},
                              {"cpus", 2},
                              {"keep", true},
                              {"created_at", inSeconds(-600)}};
    QJsonObject sandbox = put(m_sandboxes, example, members);
    m_sandboxes.removeIf([](const QJsonObject& known) { return known["state"] == "removed"; });
    tellAll("sandbox.changed", sandbox);
    return sandbox;
}

QJsonObject ScriptedEngine::putApproval(const QString& id, const QJsonObject& members)
{
    const QJsonObject example{
        {"id", id},
        {"sandbox", "docs-bot"},
        {"project", "docs"},
        {"action", "network.connect"},
        {"resource", QJsonObject{{"type", "host"}, {"name", "api.example.com:443"}}},
        {"reason", "no rule matches"},
        {"process", "curl https://api.example.com/v1/prices"},
        {"detail", ""},
        {"waiting", 1},
        {"scopes", QJsonArray{"once", "sandbox", "project"}},
        {"request_hash", "hash-" + id},
        {"status", "pending"},
        {"created_at", inSeconds(0)},
        {"expires_at", inSeconds(120)},
        {"extendable", true}};
    QJsonObject approval = put(m_approvals, example, members);
    m_approvals.removeIf([](const QJsonObject& known) { return known["status"] != "pending"; });
    tellAll("approval.changed", approval);
    return approval;
}

QJsonObject ScriptedEngine::record(const QString& sandbox, const QString& action,
                                   const QString& target, const QJsonObject& members)
{
    const QJsonObject example{{"seq", m_events.size() + 1},
                              {"timestamp", inSeconds(0)},
                              {"source", "agent"},
                              {"action", action},
                              {"resource", QJsonObject{{"type", "file"}, {"name", target}}},
                              {"violation", QJsonValue::Null},
                              {"approval_status", "not_required"},
                              {"result", QJsonObject{{"status", "success"}, {"output", ""}}},
                              {"sandbox_info", QJsonObject{{"sandbox_id", "id-" + sandbox},
                                                           {"name", sandbox},
                                                           {"isolation_level", "hardware"}}}};
    tellAll("audit.event", m_events.emplace_back(merged(example, members)));
    return m_events.last();
}

QJsonObject ScriptedEngine::resultOf(const Call& call)
{
    static const QHash<QString, QString> states{{"sandbox.pause", "paused"},
                                                {"sandbox.resume", "running"},
                                                {"sandbox.start", "running"},
                                                {"sandbox.stop", "stopped"},
                                                {"sandbox.remove", "removed"}};
    static const QHash<QString, QString> answers{
        {"approval.approve", "approved"}, {"approval.deny", "denied"}, {"approval.get", "pending"}};
    const QString& method = call.method;
    const QString id = call.params["id"].toString();
    if (states.contains(method))
        return putSandbox(call.params["sandbox"].toString().mid(3), {{"state", states[method]}});
    if (answers.contains(method))
        return putApproval(id, {{"status", answers[method]}});
    if (method == "approval.extend")
        return putApproval(id, {{"expires_at", inSeconds(300)}, {"extendable", false}});
    if (method == "sandbox.create")
        return putSandbox(call.params["name"].toString(), call.params);
    if (method == "audit.list")
        return listEvents(call.params);
    if (method == "audit.activity")
        return activity(call.params);
    if (method == "audit.export")
        return {{"events", m_events.size()}};
    // One result serves the plain listings: clients ignore members that they do not know.
    return {{"sandboxes", arrayOf(m_sandboxes)},
            {"approvals", arrayOf(m_approvals)},
            {"isolation_level", "emulated"},
            {"agents", QJsonArray{QJsonObject{{"name", "claude"}, {"title", "Claude Code"}},
                                  QJsonObject{{"name", "codex"}, {"title", "Codex"}}}}};
}

QJsonObject ScriptedEngine::listEvents(const QJsonObject& query) const
{
    const QString sandbox = query["sandbox"].toString();
    QJsonArray events;
    for (auto seq = query["before"].toInteger(m_events.size() + 1) - 1; seq > 0; --seq) {
        const QJsonObject& event = m_events.at(seq - 1);
        const QJsonValue info = event["sandbox_info"];
        if (!sandbox.isEmpty() && info["name"] != sandbox && info["sandbox_id"] != sandbox)
            continue;
        if (query["violations"].toBool() && event["violation"].isNull())
            continue;
        if (events.size() == query["limit"].toInt(1000))
            return {{"events", events}, {"more", true}};
        events.append(event);
    }
    return {{"events", events}, {"more", false}};
}

QJsonObject ScriptedEngine::activity(const QJsonObject& query) const
{
    QList<std::pair<int, int>> counts(query["buckets"].toInt());
    const QDateTime now = QDateTime::currentDateTimeUtc();
    for (const QJsonObject& event : m_events) {
        const auto time = QDateTime::fromString(event["timestamp"].toString(), Qt::ISODateWithMs);
        const qint64 age = time.secsTo(now) / query["bucket_seconds"].toInt();
        if (age < counts.size()) {
            ++counts[age].first;
            counts[age].second += event["violation"].isNull() ? 0 : 1;
        }
    }
    QJsonArray buckets;
    for (const auto& [events, violations] : counts) {
        const QString start = inSeconds(-(buckets.size() + 1) * query["bucket_seconds"].toInt());
        buckets.prepend(
            QJsonObject{{"start", start}, {"events", events}, {"violations", violations}});
    }
    return {{"buckets", buckets}};
}

} // namespace cordon::test
