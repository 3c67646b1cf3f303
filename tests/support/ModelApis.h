#pragma once

// A script's next step, as the server-sent events of each maker's API. The place in the script
// comes from the conversation in the request, whose ended commands each function adds to `ended`.
// Every reply claims 10 tokens of input and 10 of output.

#include <QStringList>

class QJsonObject;

namespace cordon::test {

struct Script {
    QStringList commands;
    QString finalSentence;
};

struct CommandResult {
    QString output;
    /// Only Claude Code and Codex say so of a command's exit status.
    bool failed = false;
};
using Results = QList<CommandResult>;

[[nodiscard]] QByteArray answerMessages(const Script& script, const QJsonObject& request,
                                        Results& ended);
/// For Codex's tools.
[[nodiscard]] QByteArray answerResponses(const Script& script, const QJsonObject& request,
                                         Results& ended);
[[nodiscard]] QByteArray answerChat(const Script& script, const QJsonObject& request,
                                    Results& ended);
[[nodiscard]] QByteArray answerGemini(const Script& script, const QJsonObject& request,
                                      Results& ended);

} // namespace cordon::test
