#pragma once

#include "tests/support/ModelApis.h"
#include "tests/support/WebServer.h"

#include <QMutex>

namespace cordon::test {

class TestEngine;

/// A model that has a real agent run shell commands in turn, and then say a sentence. It stands in,
/// on loopback, for the makers' own hosts, and answers only a request that bears an agent's dummy
/// key. It has no deadlines, and retries do no harm.
class ScriptedModel {
public:
    ScriptedModel(QStringList commands, QString finalSentence);

    [[nodiscard]] const WebServer& web() const { return m_web; }
    /// One for each command that has ended, in order.
    [[nodiscard]] Results results() const;
    /// How many times it has answered with a step of the script.
    [[nodiscard]] int calls() const;

    /// Whether CORDON_TEST_AGENTS names it, as tests/agents has it do.
    [[nodiscard]] static bool isAskedFor(const QString& agent);
    /// The variable that holds a built-in agent's key, and the dummy that stands for the real one.
    [[nodiscard]] static QString keyName(const QString& agent);
    [[nodiscard]] static QByteArray key(const QString& agent);
    /// Runs `cordon secret set` for them. A failure ends the test program.
    static void storeKey(const TestEngine& engine, const QString& agent);
    /// The agent's name, and what follows it for an unattended run that prints the final sentence.
    /// Agents read standard input to its end first, so close it.
    [[nodiscard]] static QStringList command(const QString& agent);

private:
    void serve(const WebRequest& request, WebReply& reply);

    const Script m_script;
    mutable QMutex m_mutex;
    Results m_results;
    int m_calls = 0;
    WebServer m_web;
};

} // namespace cordon::test
