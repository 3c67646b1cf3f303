#include "tests/support/ScriptedModel.h"

#include "tests/support/TestEngine.h"

#include <QJsonDocument>

#include <map>

namespace cordon::test {
namespace {

struct Agent {
    QString keyName;
    QByteArray key;
    QStringList arguments;
};

const std::map<QString, Agent>& agents()
{
    const QString task = "Do the task.";
    const QByteArray anthropicKey = "sk-ant-api03-dummy-key-of-the-scripted-model";
    static const std::map<QString, Agent> all{
        {"claude",
         {"ANTHROPIC_API_KEY", anthropicKey, {"-p", "--dangerously-skip-permissions", task}}},
        // For a model that it does not know, Codex offers its plain shell tools.
        {"codex",
         {"OPENAI_API_KEY",
          "sk-proj-dummy-key-of-the-scripted-model",
          {"-c", "model=scripted", "exec", "--dangerously-bypass-approvals-and-sandbox", task}}},
        {"gemini",
         {"GEMINI_API_KEY",
          "AIza-dummy-key-of-the-scripted-model",
          {"--model", "gemini-2.5-pro", "--approval-mode=yolo", "--skip-trust", "-p", task}}},
        {"copilot",
         {"COPILOT_GITHUB_TOKEN",
          "github_pat_dummy_key_of_the_scripted_model",
          {"--model", "gpt-5.4", "--yolo", "-p", task}}},
        {"opencode",
         {"ANTHROPIC_API_KEY",
          anthropicKey,
          {"run", "--model", "anthropic/claude-sonnet-4-5", task}}}};
    return all;
}

/// Every host that the built-in agents' presets allow, but for those of git hosting.
const QStringList hosts{"api.anthropic.com",
                        "claude.ai",
                        "platform.claude.com",
                        "console.anthropic.com",
                        "api.openai.com",
                        "auth.openai.com",
                        "chatgpt.com",
                        "generativelanguage.googleapis.com",
                        "cloudcode-pa.googleapis.com",
                        "oauth2.googleapis.com",
                        "api.githubcopilot.com",
                        "api.github.com"};

/// What Copilot asks before it calls a model.
const QMap<QByteArray, QByteArray> copilotFacts{
    {"/copilot_internal/user", R"({"login": "tester", "copilot_plan": "individual",
        "chat_enabled": true, "cli_enabled": true, "endpoints": {"api": "https://api.githubcopilot.com"}})"},
    {"/models", R"({"data": [{"id": "gpt-5.4", "name": "Scripted", "model_picker_enabled": true,
        "policy": {"state": "enabled"}, "supported_endpoints": ["/chat/completions"],
        "capabilities": {"type": "chat", "family": "gpt-5.4",
            "supports": {"streaming": true, "tool_calls": true},
            "limits": {"max_context_window_tokens": 128000, "max_prompt_tokens": 128000}}}]})"}};

bool bearsKey(const WebRequest& request)
{
    const QByteArrayList offered{request.header("x-api-key"), request.header("x-goog-api-key"),
                                 request.header("Authorization").split(' ').last()};
    return std::ranges::any_of(
        agents(), [&](const auto& agent) { return offered.contains(agent.second.key); });
}

decltype(&answerMessages) apiOf(const WebRequest& request)
{
    const QByteArray path = request.method == "POST" ? request.path() : "";
    if (path == "/v1/messages")
        return answerMessages;
    if (path == "/v1/responses")
        return answerResponses;
    if (path.endsWith("/chat/completions"))
        return answerChat;
    return path.endsWith(":streamGenerateContent") ? answerGemini : nullptr;
}

} // namespace

ScriptedModel::ScriptedModel(QStringList commands, QString finalSentence)
    : m_script{std::move(commands), std::move(finalSentence)},
      m_web{hosts, [this](const WebRequest& request, WebReply& reply) { serve(request, reply); }}
{
}

Results ScriptedModel::results() const
{
    const QMutexLocker lock{&m_mutex};
    return m_results;
}

int ScriptedModel::calls() const
{
    const QMutexLocker lock{&m_mutex};
    return m_calls;
}

bool ScriptedModel::isAskedFor(const QString& agent)
{
    return qEnvironmentVariable("CORDON_TEST_AGENTS").split(' ').contains(agent);
}

QString ScriptedModel::keyName(const QString& agent)
{
    return agents().at(agent).keyName;
}

QByteArray ScriptedModel::key(const QString& agent)
{
    return agents().at(agent).key;
}

void ScriptedModel::storeKey(const TestEngine& engine, const QString& agent)
{
    if (const Outcome stored = engine.run({"secret", "set", keyName(agent)}, key(agent));
        stored.status != 0)
        qFatal("cannot store a key: %s", stored.all().constData());
}

QStringList ScriptedModel::command(const QString& agent)
{
    return QStringList{agent} + agents().at(agent).arguments;
}

void ScriptedModel::serve(const WebRequest& request, WebReply& reply)
{
    const WebHeaders json{{"Content-Type", "application/json"}};
    const auto answer = apiOf(request);
    if (request.path() == "/repos/github/copilot-cli/releases") {
        reply.send(200, "[]", json);
    } else if (!bearsKey(request)) {
        reply.send(401, R"({"error": {"message": "the scripted model got no key of its own"}})",
                   json);
    } else if (!request.header("Upgrade").isEmpty()) {
        // Codex then turns to HTTP at once.
        reply.send(426);
    } else if (answer == nullptr) {
        reply.send(copilotFacts.contains(request.path()) ? 200 : 404,
                   copilotFacts.value(request.path(), "{}"), json);
    } else {
        Results ended;
        const QByteArray events =
            answer(m_script, QJsonDocument::fromJson(request.body).object(), ended);
        {
            const QMutexLocker lock{&m_mutex};
            ++m_calls;
            if (ended.size() > m_results.size())
                m_results = ended;
        }
        reply.begin(200, {{"Content-Type", "text/event-stream"}});
        reply.write(events);
    }
}

} // namespace cordon::test
