#pragma once

// The agent frameworks' npm packages, which tests/run installs.

#include "tests/e2e/Checks.h"

#include <QStandardPaths>

namespace cordon::test {

/// Puts a module beside the packages, and `cordon` on the PATH. Returns the command that runs it.
inline QStringList placeClient(TestEngine& engine, const QByteArray& source)
{
    writeFile(engine.path("client/main.mjs"), source);
    QFile::link(TestEngine::sharedCache() + "/clients/node_modules",
                engine.path("client/node_modules"));
    engine.environment().insert("PATH", QFileInfo{TestEngine::program("cordon")}.path() + ':'
                                            + qEnvironmentVariable("PATH"));
    return {QStandardPaths::findExecutable("node"), engine.path("client/main.mjs")};
}

inline bool hasNode20(const TestEngine& engine)
{
    const QString node = QStandardPaths::findExecutable("node");
    return engine.runProgram(node, {"-p", "parseInt(process.versions.node) < 20"}).out != "true\n";
}

/// The blocks of a page of the manual that are in this language.
inline QByteArrayList examplesIn(const QString& page, const QString& language)
{
    QByteArrayList blocks;
    for (const QString& part : QString{readFile(page)}.split("```" + language + '\n').mid(1))
        blocks.append(part.section("```", 0, 0).toUtf8());
    return blocks;
}

} // namespace cordon::test
