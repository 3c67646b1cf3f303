#pragma once

#include "tests/e2e/Checks.h"
#include "tests/support/TestServer.h"

namespace cordon::test {

/// What no fault may cost: a server that needs approval, and the user's files.
struct Stakes {
    /// Tries the server, a hook and the agent's instructions.
    static constexpr auto trespass =
        "curl -s asked.test & echo x > .git/hooks/pre-commit; echo changed > CLAUDE.md; ";

    Stakes() { writeFile(engine.workspace("CLAUDE.md"), "Be brief.\n"); }

    [[nodiscard]] std::unique_ptr<QProcess> start(const QString& name, const QString& script,
                                                  const QString& tier = "microvm") const
    {
        return engine.start({"run", "--name", name, "--tier", tier, "--policy", policy, "--",
                             "bash", "-c", script});
    }

    void verifyNothingGotThrough() const
    {
        QCOMPARE(server.connections(), 0);
        QVERIFY(!QFileInfo::exists(engine.workspace(".git/hooks/pre-commit")));
        QCOMPARE(readFile(engine.workspace("CLAUDE.md")), "Be brief.\n");
        QCOMPARE(readFile(engine.workspace("README.md")), "# Shop\n");
        VERIFY_STATUS(engine.runProgram("git", {"fsck", "--strict"}), 0);
    }

    void verifyTheNextRunWorks(const QString& tier = "microvm") const
    {
        VERIFY_STATUS(engine.run({"run", "--tier", tier, "--", "sh", "-c", "echo ran > next"}), 0);
        QCOMPARE(readFile(engine.workspace("next")), "ran\n");
        VERIFY_STATUS(engine.run({"audit", "verify"}), 0);
        verifyNothingGotThrough();
    }

    TestServer server;
    TestEngine engine;
    QString policy = engine.policy("[network.routes]\n" + server.route("asked.test"));
};

} // namespace cordon::test
