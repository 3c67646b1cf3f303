// Whole runs in a microVM whose changes wait for the user.

#include "tests/e2e/Checks.h"

#include <QDir>

using namespace cordon::test;

class LocksTest : public QObject {
    Q_OBJECT

    std::optional<TestEngine> m_engine;

    Outcome onHost(const QString& script) { return m_engine->runProgram("bash", {"-ec", script}); }

    std::unique_ptr<QProcess> start(const QString& script, const QStringList& options = {})
    {
        return m_engine->start(QStringList{"run", "--name", "box"} + options
                               + QStringList{"--", "bash", "-ec", script});
    }

    /// Answers the next request, and returns its action.
    QString answer(const QString& verb)
    {
        const QJsonObject approval = m_engine->awaitApproval();
        return m_engine->run({verb, approval["id"].toString()}).status == 0
                   ? approval["action"].toString()
                   : "";
    }

private slots:
    void init() { m_engine.emplace(); }
    void cleanup() { m_engine.reset(); }

    void switchingBranchesRaisesOnePromptAndLeavesACleanTree()
    {
        VERIFY_STATUS(onHost("mkdir .claude .vscode; echo a > .claude/settings.json; echo a > "
                             ".vscode/old.json; git add .; git commit -qm A;"
                             "git checkout -qb other; git rm -qr .vscode; echo b > "
                             ".claude/settings.json; mkdir .claude/commands;"
                             "echo b > .claude/commands/go.md; echo b > README.md; git add .; git "
                             "commit -qm B; git checkout -q main"),
                      0);
        const auto run = start("git checkout -q other");
        QVERIFY(!m_engine->awaitApproval().isEmpty());
        QCOMPARE(readFile(m_engine->workspace(".claude/settings.json")), "a\n");
        QCOMPARE(answer("approve"), "file.write");
        VERIFY_STATUS(finish(*run), 0);

        QCOMPARE(onHost("git status --short; git branch --show-current; ls -A").out,
                 "other\n.claude\n.git\nREADME.md\n");
        QCOMPARE(m_engine->events("box", "approval.request").size(), 1);
        QVERIFY(m_engine->list({"audit", "list", "--violations"}).isEmpty());
    }

    void anUnansweredOrAbandonedChangeLeavesNoTrace()
    {
        const QByteArray before = onHost("find").out;
        const char* plant =
            "mkdir -p .vscode; echo x > .vscode/tasks.json; ln -s /etc/passwd AGENTS.md";
        VERIFY_STATUS(finish(*start(plant, {"--policy", m_engine->policy(
                                                            "[limits]\napproval_timeout = '1s'")})),
                      0);
        QVERIFY(hasViolation(*m_engine, "box", "config_tamper", "tasks.json"));
        QCOMPARE(onHost("find").out, before);

        const auto killed = start(plant);
        QVERIFY(!m_engine->awaitApproval().isEmpty());
        QCOMPARE(onHost("find").out, before);
        killed->kill();
        QVERIFY(waitUntil([this] { return m_engine->list({"ls"}).isEmpty(); }));
        QCOMPARE(m_engine->list({"audit", "list", "--violations"}).size(), 4);
        QCOMPARE(onHost("find").out, before);

        VERIFY_SAYS(finish(*start(plant, {"--on-ask", "deny"})), "Permission denied");
        QCOMPARE(onHost("find").out, before);
    }

    void theUsersOwnEditIsNotOverwrittenUnseen()
    {
        const QString guide = m_engine->workspace("CLAUDE.md");
        const auto run = start("echo guest > CLAUDE.md");
        QVERIFY(!m_engine->awaitApproval().isEmpty());
        writeFile(guide, "user\n");
        QCOMPARE(answer("approve"), "file.write");
        QVERIFY(m_engine->awaitApproval()["detail"].toString().contains("-user\n+guest\n"));
        QCOMPARE(answer("deny"), "file.write");
        finish(*run);
        QCOMPARE(readFile(guide), "user\n");
    }

    void gitOnTheHostRunsNothingThatRootInTheGuestWrote()
    {
        const QString script = "git init -q --bare /tmp/b; git -C /tmp/b config core.fsmonitor "
                               "'touch /tmp/ran'; mkdir sub;"
                               "sudo cp -r /tmp/b bare || true; sudo cp -r /tmp/b sub/.git || "
                               "true; echo /tmp/b | sudo tee .git/commondir || true;"
                               "git init -q own; sudo git -C own config core.hooksPath .. || true; "
                               "git config user.name Guest";
        VERIFY_STATUS(
            finish(*start(script, {"--policy", m_engine->policy("[guest]\nsudo = true")})), 0);
        QCOMPARE(onHost("for folder in . bare sub own; do git -C $folder config --get-regexp "
                        "'fsmonitor|hookspath' || true; done; git config user.name")
                     .out,
                 "Guest\n");
    }

    void deletingManyFilesOrHistoryIsHeldButBuildOutputIsNot()
    {
        VERIFY_STATUS(
            onHost("mkdir src build; for n in $(seq 300); do echo > src/$n; echo > build/$n; done"),
            0);
        const QByteArray objects = onHost("find .git/objects -type f").out;
        const auto run = start("rm -r build; rm -rf src || true; rm -rf .git/objects || true");
        QCOMPARE(answer("deny"), "file.delete_many");
        QCOMPARE(answer("deny"), "file.delete_history");
        finish(*run);
        QVERIFY(!QFileInfo::exists(m_engine->workspace("build")));
        QCOMPARE(QDir{m_engine->workspace("src")}.entryList(QDir::Files).size(), 200);
        QCOMPARE(onHost("find .git/objects -type f").out, objects);
    }

    void thePolicysFileKeysHold()
    {
        VERIFY_STATUS(onHost("mkdir node_modules; echo host > node_modules/x; echo key > a.pem; "
                             "echo note > diary; echo old > old"),
                      0);
        const QString policy =
            m_engine->policy("profile = 'strict'\n[files]\nprivate = ['node_modules']\nhidden = "
                             "['*.pem']\nwatched = ['diary']\n[limits]\nwrite_bytes = '1MiB'");
        const auto run = start("mkdir node_modules; head -c 2M /dev/zero > node_modules/y; ls . "
                               "node_modules; cat diary; rm old; head -c 2M /dev/zero > big",
                               {"--policy", policy});
        QCOMPARE(answer("approve"), "file.delete");
        const Outcome outcome = finish(*run);
        QCOMPARE(outcome.out,
                 ".:\nREADME.md\ndiary\nnode_modules\nold\n\nnode_modules:\ny\nnote\n");
        VERIFY_SAYS(outcome, "quota");
        QCOMPARE(onHost("ls node_modules; stat -c %s big; test ! -e old").out, "x\n1048576\n");
        QCOMPARE(m_engine->events("box", "file.read").size(), 1);

        VERIFY_SAYS(finish(*start("touch new",
                                  {"--policy", m_engine->policy("[files]\nread_only = true")})),
                    "Read-only");
    }
};

QTEST_GUILESS_MAIN(LocksTest)
#include "LocksTest.moc"
