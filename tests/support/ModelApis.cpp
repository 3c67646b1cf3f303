#include "tests/support/ModelApis.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace cordon::test {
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

/// The pattern's first group, or nothing.
QString captured(const QString& text, const char* pattern)
{
    const auto options =
        QRegularExpression::MultilineOption | QRegularExpression::CaseInsensitiveOption;
    return QRegularExpression{pattern, options}.match(text).captured(1);
}

/// The APIs give content as a string or as a list of parts.
QString textOf(const QJsonValue& content)
{
    QString text = content.toString();
    for (const QJsonValue part : content.toArray())
        text += part["text"].toString();
    return text;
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

QByteArray data(const QJsonObject& object)
{
    return "data: " + compact(object) + "\n\n";
}

struct ShellCall {
    QString tool;
    QJsonObject arguments;
};

/// None at the script's end, or for a side request, such as the one for a session's title, which
/// offers no shell.
std::optional<ShellCall> nextCall(const Script& script, const QJsonValue& tools,
                                  const Results& ended)
{
    if (ended.size() >= script.commands.size())
        return std::nullopt;
    for (const QJsonValue offered : tools.toArray()) {
        const QJsonObject tool = offered["function"].toObject(offered.toObject());
        const QString name = tool["name"].toString();
        if (name.toLower() != "bash" && name != "run_shell_command")
            continue;
        QJsonObject arguments{{"command", script.commands[ended.size()]},
                              {"description", "A step"}};
        const QJsonObject known =
            tool["input_schema"].toObject(tool["parameters"].toObject())["properties"].toObject();
        if (known.contains("timeout"))
            arguments["timeout"] = claudeTimeoutMs;
        if (known.contains("initial_wait"))
            arguments["initial_wait"] = claudeTimeoutMs / 1000;
        return ShellCall{name, arguments};
    }
    return std::nullopt;
}

} // namespace

QByteArray answerMessages(const Script& script, const QJsonObject& request, Results& ended)
{
    for (const QJsonValue message : request["messages"].toArray()) {
        for (const QJsonValue block : message["content"].toArray()) {
            if (block["type"] == "tool_result")
                ended << CommandResult{textOf(block["content"]), block["is_error"].toBool()};
        }
    }
    const QString id = QString::number(ended.size());
    const auto call = nextCall(script, request["tools"], ended);
    if (!call) {
        return messageStream(id, {{"type", "text"}, {"text", ""}},
                             {{"type", "text_delta"}, {"text", script.finalSentence}});
    }
    return messageStream(
        id,
        {{"type", "tool_use"},
         {"id", "toolu_" + id},
         {"name", call->tool},
         {"input", QJsonObject{}}},
        {{"type", "input_json_delta"}, {"partial_json", QString{compact(call->arguments)}}});
}

QByteArray answerResponses(const Script& script, const QJsonObject& request, Results& ended)
{
    // Codex reports a slow command in instalments, each naming a session to wait on.
    const QJsonArray input = request["input"].toArray();
    const QString outputMark = "\nOutput:\n";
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
            ended << CommandResult{std::exchange(output, {}),
                                   captured(head, "^Process exited with code (\\d+)") != "0"};
        }
    }

    const QString id = QString::number(input.size());
    if (!session.isEmpty()) {
        const QJsonObject wait{
            {"session_id", session.toInt()}, {"chars", ""}, {"yield_time_ms", codexYieldMs}};
        return responseStream(id, functionCall(id, "write_stdin", wait));
    }
    if (!request["tools"].toArray().isEmpty() && ended.size() < script.commands.size()) {
        const QJsonObject run{{"cmd", script.commands[ended.size()]},
                              {"yield_time_ms", codexYieldMs}};
        return responseStream(id, functionCall(id, "exec_command", run));
    }
    const QJsonObject text{{"type", "output_text"}, {"text", script.finalSentence}};
    return responseStream(
        id, {{"type", "message"}, {"role", "assistant"}, {"content", QJsonArray{text}}});
}

QByteArray answerChat(const Script& script, const QJsonObject& request, Results& ended)
{
    for (const QJsonValue message : request["messages"].toArray()) {
        if (message["role"] == "tool")
            ended << CommandResult{textOf(message["content"])};
    }
    const QString id = QString::number(ended.size());
    const auto call = nextCall(script, request["tools"], ended);
    QJsonObject delta{{"role", "assistant"}};
    if (call) {
        const QJsonObject function{{"name", call->tool},
                                   {"arguments", QString{compact(call->arguments)}}};
        delta["tool_calls"] = QJsonArray{QJsonObject{
            {"index", 0}, {"id", "call_" + id}, {"type", "function"}, {"function", function}}};
    } else {
        delta["content"] = script.finalSentence;
    }
    QJsonObject chunk{{"id", "chatcmpl-" + id},
                      {"object", "chat.completion.chunk"},
                      {"created", 1},
                      {"model", request["model"]}};
    chunk["choices"] = QJsonArray{QJsonObject{{"index", 0}, {"delta", delta}}};
    const QByteArray first = data(chunk);
    chunk["choices"] = QJsonArray{QJsonObject{
        {"index", 0}, {"delta", QJsonObject{}}, {"finish_reason", call ? "tool_calls" : "stop"}}};
    chunk["usage"] =
        QJsonObject{{"prompt_tokens", 10}, {"completion_tokens", 10}, {"total_tokens", 20}};
    return first + data(chunk) + "data: [DONE]\n\n";
}

QByteArray answerGemini(const Script& script, const QJsonObject& request, Results& ended)
{
    for (const QJsonValue content : request["contents"].toArray()) {
        for (const QJsonValue part : content["parts"].toArray()) {
            if (const QJsonValue result = part["functionResponse"]["response"]; result.isObject())
                ended << CommandResult{result["output"].toString(), result["error"].isString()};
        }
    }
    QJsonObject part{{"text", script.finalSentence}};
    if (const auto call = nextCall(script, request["tools"][0]["functionDeclarations"], ended))
        part = {{"functionCall", QJsonObject{{"name", call->tool}, {"args", call->arguments}}}};
    const QJsonObject content{{"role", "model"}, {"parts", QJsonArray{part}}};
    const QJsonObject usage{
        {"promptTokenCount", 10}, {"candidatesTokenCount", 10}, {"totalTokenCount", 20}};
    return data(
        {{"candidates", QJsonArray{QJsonObject{{"content", content}, {"finishReason", "STOP"}}}},
         {"usageMetadata", usage}});
}

} // namespace cordon::test
