#include "tests/support/ScriptedModel.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QTcpServer>
#include <QTcpSocket>

#include <memory>
#include <stdexcept>

namespace cordon {
namespace {

// The longest that each agent waits for a command in one call.
constexpr int claudeTimeoutMs = 600'000;
constexpr int codexYieldMs = 30'000;

QByteArray compact(const QJsonObject& object)
{
    return QJsonDocument{object}.toJson(QJsonDocument::Compact);
}

QByteArray event(const char* type, QJsonObject data = {})
{
    data["type"] = type;
    return "event: " + QByteArray{type} + "\ndata: " + compact(data) + "\n\n";
}

QByteArray httpResponse(const QByteArray& status, const QByteArray& type, const QByteArray& body)
{
    return "HTTP/1.1 " + status + "\r\nContent-Type: " + type + "\r\nContent-Length: "
           + QByteArray::number(body.size()) + "\r\nConnection: close\r\n\r\n" + body;
}

/// The pattern's first group, or nothing.
QString captured(const QString& text, const char* pattern)
{
    const auto options =
        QRegularExpression::MultilineOption | QRegularExpression::CaseInsensitiveOption;
    return QRegularExpression{pattern, options}.match(text).captured(1);
}

/// Both APIs give content as a string or as a list of parts.
QString textOf(const QJsonValue& content)
{
    QString text = content.toString();
    for (const QJsonValue part : content.toArray())
        text += part["text"].toString();
    return text;
}

/// Side requests, such as the one for a session's title, offer none.
bool offersTools(const QJsonObject& request)
{
    return !request["tools"].toArray().isEmpty();
}

QByteArray messageStream(const QString& id, const QJsonObject& block, const QJsonObject& delta)
{
    const QJsonObject usage{{"input_tokens", 10}, {"output_tokens", 10}};
    const QJsonObject message{{"id", "msg_" + id},       {"type", "message"},
                              {"role", "assistant"},     {"model", "scripted"},
                              {"content", QJsonArray{}}, {"usage", usage}};
    const QJsonObject end{{"stop_reason", block["type"] == "tool_use" ? "tool_use" : "end_turn"}};
    return event("message_start", {{"message", message}})
           + event("content_block_start", {{"index", 0}, {"content_block", block}})
           + event("content_block_delta", {{"index", 0}, {"delta", delta}})
           + event("content_block_stop", {{"index", 0}})
           + event("message_delta", {{"delta", end}, {"usage", usage}}) + event("message_stop");
}

QByteArray responseStream(const QString& id, const QJsonObject& item)
{
    const QJsonObject usage{{"input_tokens", 10}, {"output_tokens", 10}, {"total_tokens", 20}};
    const QJsonObject response{{"id", "resp_" + id}, {"usage", usage}};
    return event("response.created", {{"response", response}})
           + event("response.output_item.done", {{"item", item}})
           + event("response.completed", {{"response", response}});
}

QJsonObject functionCall(const QString& id, const char* name, const QJsonObject& arguments)
{
    return {{"type", "function_call"},
            {"call_id", "call_" + id},
            {"name", name},
            {"arguments", QString{compact(arguments)}}};
}

bool isClaude(const QString& agent)
{
    if (agent != "claude" && agent != "codex")
        throw std::invalid_argument{"the scripted model cannot drive " + agent.toStdString()};
    return agent == "claude";
}

} // namespace

ScriptedModel::ScriptedModel(QStringList commands, QString finalSentence)
    : m_commands{std::move(commands)}, m_finalSentence{std::move(finalSentence)}
{
    auto listening = std::make_unique<QTcpServer>();
    if (!listening->listen(QHostAddress::LocalHost))
        throw std::runtime_error{"cannot listen: " + listening->errorString().toStdString()};
    m_port = listening->serverPort();

    QTcpServer* server = listening.release();
    QObject::connect(&m_thread, &QThread::finished, server, &QObject::deleteLater);
    QObject::connect(server, &QTcpServer::newConnection, server, [this, server] {
        while (QTcpSocket* socket = server->nextPendingConnection())
            serve(*socket);
    });
    server->moveToThread(&m_thread);
    m_thread.start();
}

ScriptedModel::~ScriptedModel()
{
    m_thread.quit();
    m_thread.wait();
}

QList<ScriptedModel::Result> ScriptedModel::results() const
{
    const QMutexLocker lock{&m_mutex};
    return m_results;
}

QStringList ScriptedModel::requests() const
{
    const QMutexLocker lock{&m_mutex};
    return m_requests;
}

QStringList ScriptedModel::environment(const QString& agent, const QString& baseUrl)
{
    if (isClaude(agent))
        return {"ANTHROPIC_BASE_URL=" + baseUrl, "ANTHROPIC_API_KEY=dummy-key"};
    return {"SCRIPTED_MODEL_KEY=dummy-key"};
}

QStringList ScriptedModel::arguments(const QString& agent, const QString& baseUrl)
{
    const QString task = "Do the task.";
    if (isClaude(agent))
        return {"-p", "--dangerously-skip-permissions", task};
    const QString provider =
        "model_providers.scripted={name='scripted',env_key='SCRIPTED_MODEL_KEY',base_url='"
        + baseUrl + "/v1'}";
    // For a model that it does not know, Codex offers its plain shell tools.
    return QStringList{"-c", provider, "-c", "model_provider=scripted", "-c", "model=scripted"}
           << "exec" << "--dangerously-bypass-approvals-and-sandbox" << task;
}

void ScriptedModel::serve(QTcpSocket& socket)
{
    QObject::connect(&socket, &QTcpSocket::disconnected, &socket, &QObject::deleteLater);
    const auto input = std::make_shared<QByteArray>();
    QObject::connect(&socket, &QTcpSocket::readyRead, &socket, [this, &socket, input] {
        *input += socket.readAll();
        const qsizetype headEnd = input->indexOf("\r\n\r\n");
        if (headEnd < 0)
            return;
        const QString head = input->left(headEnd);
        const QByteArray body = input->mid(headEnd + 4);
        if (body.size() < captured(head, "^content-length: *(\\d+)").toLongLong())
            return;
        input->clear();
        socket.write(respond(head.section(' ', 0, 1), QJsonDocument::fromJson(body).object()));
        socket.disconnectFromHost();
    });
}

QByteArray ScriptedModel::respond(const QString& request, const QJsonObject& body)
{
    {
        const QMutexLocker lock{&m_mutex};
        m_requests << request;
    }
    const QString route = request.section('?', 0, 0);
    if (route == "POST /v1/messages")
        return httpResponse("200 OK", "text/event-stream", answerMessages(body));
    if (route == "POST /v1/responses")
        return httpResponse("200 OK", "text/event-stream", answerResponses(body));
    return httpResponse("404 Not Found", "application/json", "{}");
}

void ScriptedModel::record(const QList<Result>& results)
{
    const QMutexLocker lock{&m_mutex};
    if (results.size() > m_results.size())
        m_results = results;
}

QByteArray ScriptedModel::answerMessages(const QJsonObject& request)
{
    QList<Result> ended;
    for (const QJsonValue message : request["messages"].toArray()) {
        for (const QJsonValue block : message["content"].toArray()) {
            if (block["type"] == "tool_result")
                ended << Result{textOf(block["content"]), block["is_error"].toBool()};
        }
    }
    record(ended);

    const QString id = QString::number(ended.size());
    if (!offersTools(request) || ended.size() >= m_commands.size()) {
        return messageStream(id, {{"type", "text"}, {"text", ""}},
                             {{"type", "text_delta"}, {"text", m_finalSentence}});
    }
    const QString input =
        compact({{"command", m_commands[ended.size()]}, {"timeout", claudeTimeoutMs}});
    return messageStream(
        id,
        {{"type", "tool_use"}, {"id", "toolu_" + id}, {"name", "Bash"}, {"input", QJsonObject{}}},
        {{"type", "input_json_delta"}, {"partial_json", input}});
}

QByteArray ScriptedModel::answerResponses(const QJsonObject& request)
{
    // Codex reports a slow command in instalments, each naming a session to wait on.
    const QJsonArray input = request["input"].toArray();
    const QString outputMark = "\nOutput:\n";
    QList<Result> ended;
    QString output;
    QString session;
    for (const QJsonValue item : input) {
        if (item["type"] != "function_call_output")
            continue;
        const QString report = textOf(item["output"]);
        const QString head = report.section(outputMark, 0, 0);
        output += report.contains(outputMark) ? report.section(outputMark, 1) : report;
        session = captured(head, "^Process running with session ID (\\d+)");
        if (session.isEmpty()) {
            ended << Result{std::exchange(output, {}),
                            captured(head, "^Process exited with code (\\d+)") != "0"};
        }
    }
    record(ended);

    const QString id = QString::number(input.size());
    if (!session.isEmpty()) {
        const QJsonObject wait{
            {"session_id", session.toInt()}, {"chars", ""}, {"yield_time_ms", codexYieldMs}};
        return responseStream(id, functionCall(id, "write_stdin", wait));
    }
    if (offersTools(request) && ended.size() < m_commands.size()) {
        const QJsonObject run{{"cmd", m_commands[ended.size()]}, {"yield_time_ms", codexYieldMs}};
        return responseStream(id, functionCall(id, "exec_command", run));
    }
    const QJsonObject text{{"type", "output_text"}, {"text", m_finalSentence}};
    return responseStream(
        id, {{"type", "message"}, {"role", "assistant"}, {"content", QJsonArray{text}}});
}

} // namespace cordon
