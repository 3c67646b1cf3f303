#pragma once

#include "tests/support/TestEngine.h"

#include <QFileInfo>
#include <QTest>

/// Runs `expression`, an Outcome, and requires this exit status, showing its output if not.
#define VERIFY_STATUS(expression, expected)                                                        \
    do {                                                                                           \
        const cordon::test::Outcome& verified = (expression);                                      \
        QVERIFY2(verified.status == (expected), verified.all());                                   \
    } while (false)

/// Requires that `expression`, an Outcome, printed these words on either stream.
#define VERIFY_SAYS(expression, words)                                                             \
    do {                                                                                           \
        const cordon::test::Outcome& verified = (expression);                                      \
        QVERIFY2((verified.out + verified.err).contains(words), verified.all());                   \
    } while (false)

namespace cordon::test {

/// Whether the sandbox's log has a violation of this kind whose resource ends so.
inline bool hasViolation(const TestEngine& engine, const QString& sandbox, const QString& kind,
                         const QString& resourceEnd)
{
    return std::ranges::any_of(
        engine.list({"audit", "list", "--violations", "--sandbox", sandbox}),
        [&](const QJsonObject& event) {
            return event["violation"] == kind && event["result"]["status"] == "denied"
                   && event["resource"]["name"].toString().endsWith(resourceEnd);
        });
}

inline bool containersRunHere()
{
    return QFileInfo{"/dev/fuse"}.isWritable() && QFileInfo{"/dev/net/tun"}.isWritable();
}

/// For a test of the host's side, which any guest serves.
inline QString quickTier()
{
    return containersRunHere() ? "container" : "microvm";
}

/// Publishes the guest's port 3000, and returns the host's.
inline quint16 publishAPort(const TestEngine& engine, const QString& sandbox)
{
    const QJsonObject port = engine.list({"port", sandbox, "0:3000"}).value(0);
    return static_cast<quint16>(port["host_port"].toInt());
}

/// Waits for these words on a running program's standard output, which is left unread.
inline bool awaitOutput(QProcess& process, const QByteArray& words)
{
    const auto printed = [&] { return process.peek(1 << 20).contains(words); };
    return waitUntil([&] { return printed() || process.state() == QProcess::NotRunning; })
           && printed();
}

/// The same on its standard error.
inline bool awaitErrors(QProcess& process, const QByteArray& words)
{
    process.setReadChannel(QProcess::StandardError);
    const bool said = awaitOutput(process, words);
    process.setReadChannel(QProcess::StandardOutput);
    return said;
}

} // namespace cordon::test
