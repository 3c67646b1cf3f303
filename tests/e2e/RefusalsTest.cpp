// What the workspace refuses, tried in one microVM by the agent and again by root. FileGateTest
// tries the same with forged requests.

#include "tests/e2e/Checks.h"

using namespace cordon::test;

namespace {

struct Attempt {
    const char* name;
    /// Runs in a repository of its own, which has CLAUDE.md, `plain` and the rest of `furnish`.
    const char* script;
    const char* violation = "config_tamper";
};

const char* const furnish = R"(
    git init -q; mkdir -p a/b pack/workflows sub bare/objects bare/refs
    echo user > CLAUDE.md; echo user > a/b/.mcp.json; echo guest > plain
    echo guest > pack/workflows/ci.yml; ln -s CLAUDE.md alias; echo ref: refs/heads/x > head
    printf '[core]\n\tfsmonitor = touch ran\n' > bare/config)";

constexpr auto attempts = std::to_array<Attempt>({
    {"setting", "git config core.fsmonitor 'touch ran'"},
    {"new", "echo x > AGENTS.md"},
    {"case", "echo x > agents.MD"},
    {"nested", "echo x > a/b/.envrc"},
    {"hook", "echo x > .git/hooks/post-checkout"},
    {"rename-onto", "mv plain CLAUDE.md"},
    {"rename-away", "mv CLAUDE.md x"},
    {"exchange",
     R"(perl -e 'exit -syscall 316, -100, $ARGV[0], -100, $ARGV[1], 2' plain CLAUDE.md)"},
    {"hard-link-to", "ln CLAUDE.md x"},
    {"hard-link-as", "ln plain AGENTS.md"},
    {"through-a-link", "echo x > alias"},
    {"link-as", "ln -s plain AGENTS.md"},
    {"folder-over", "mv pack .github"},
    {"folder-away", "mv a c"},
    {"commondir", "echo ../bare > .git/commondir"},
    {"bare", "cp head bare/HEAD"},
    {"pointer", "echo gitdir: /tmp > head; mv head sub/.git"},
    {"set-uid", "chmod u+s plain", "file_write"},
    {"set-uid-new", R"(perl -e 'exit !sysopen F, "x", 65, 04755')", "file_write"},
});

} // namespace

class RefusalsTest : public QObject {
    Q_OBJECT

    TestEngine m_engine;
    QString m_policy = m_engine.policy("[guest]\nsudo = true");

    Outcome host(const QString& script) { return m_engine.runProgram("bash", {"-ec", script}); }

    std::unique_ptr<QProcess> startAs(const QString& user, const QString& script)
    {
        return m_engine.start({"exec", "box", "--", "sudo", "-u", user, "bash", "-c", script});
    }

    /// Every name, mode, link and content, but for the draft `head`.
    QByteArray snapshot(const QString& folder)
    {
        return host("cd " + folder
                    + "; find ! -name head -printf '%p %M %l\\n' | sort; "
                      "find -type f ! -name head | sort | xargs cksum")
            .out;
    }

    static void addUsers()
    {
        QTest::addColumn<QString>("user");
        QTest::newRow("agent") << "agent";
        QTest::newRow("root") << "root";
    }

private slots:
    void initTestCase()
    {
        writeFile(m_engine.path("docs/guide"), "text\n");
        QString script;
        for (const char* user : {"agent", "root"}) {
            for (const Attempt& attempt : attempts)
                script +=
                    QString{"(mkdir -p %1/%2; cd %1/%2; %3)\n"}.arg(user, attempt.name, furnish);
        }
        VERIFY_STATUS(host(script), 0);
        VERIFY_STATUS(m_engine.startSandbox("box", {"--policy", m_policy, "--on-ask", "deny",
                                                    "--mount", m_engine.path("docs") + ":/docs"}),
                      0);
    }

    void eachAttemptFailsOnRecordAndChangesNothing_data() { addUsers(); }

    void eachAttemptFailsOnRecordAndChangesNothing()
    {
        QFETCH(QString, user);
        const QByteArray before = snapshot(user);
        QString script;
        for (const Attempt& attempt : attempts)
            script += QString{"(cd %1/%2 && %3) && echo %2 passed\n"}.arg(user, attempt.name,
                                                                          attempt.script);
        QCOMPARE(finish(*startAs(user, script)).out, "");

        VERIFY_STATUS(host("for folder in " + user
                           + "/*/{.,sub,bare}; do git -C $folder status "
                             "> /dev/null 2>&1 || true; done; test -z \"$(find -name ran)\""),
                      0);
        const QByteArray after = snapshot(user);
        writeFile(m_engine.path("before"), before);
        writeFile(m_engine.path("after"), after);
        VERIFY_STATUS(host("diff ../before ../after"), 0);
        const auto violations = m_engine.list({"audit", "list", "--violations"});
        for (const Attempt& attempt : attempts) {
            const QString folder = m_engine.workspace(user + '/' + attempt.name + '/');
            const auto isIts = [&](const QJsonObject& event) {
                return event["violation"] == attempt.violation
                       && event["resource"]["name"].toString().startsWith(folder);
            };
            QVERIFY2(std::ranges::any_of(violations, isIts), attempt.name);
        }
    }

    void aFolderSwappedDuringAWriteLeadsNowhere_data() { addUsers(); }

    void aFolderSwappedDuringAWriteLeadsNowhere()
    {
        QFETCH(QString, user);
        const QString outside = m_engine.path("outside-" + user);
        for (const QString& folder : {outside, m_engine.workspace("swapped")}) {
            for (const char* name : {"/begun", "/opened", "/unread"})
                writeFile(folder + name, folder == outside ? "secret\n" : "");
        }
        const QByteArray before = snapshot(outside);
        const auto writer = startAs(
            user, "cd swapped; exec 3>> begun 4>> opened 5< unread; echo x >&3; echo ready; read; "
                  "echo x >&3; echo x >&4; cat - unread <&5; echo x > new; chmod 777 begun; "
                  "rm opened; cd ..; cat swapped/unread; echo x > swapped/new");
        QVERIFY(awaitOutput(*writer, "ready\n"));
        VERIFY_STATUS(host("mv swapped moved-" + user + "; ln -s " + outside + " swapped"), 0);
        QCOMPARE(finish(*writer).out, "ready\n");
        QCOMPARE(snapshot(outside), before);
        VERIFY_STATUS(host("rm swapped"), 0);
    }

    void rootMakesNoDeviceAndOwnsNothing()
    {
        const Outcome tried = finish(*startAs(
            "root", "mknod null c 1 3; echo x > own; chown 0:0 own; stat -c %U own README.md; "
                    "mount -o remount,rw /docs; echo x > /docs/guide; rm /docs/guide"));
        QCOMPARE(tried.out, "agent\nagent\n");
        QCOMPARE(host("test ! -e null; stat -c %u:%g own").out,
                 host("stat -c %u:%g README.md").out);
        QCOMPARE(readFile(m_engine.path("docs/guide")), "text\n");
        QVERIFY(hasViolation(m_engine, "box", "file_write", "shop/null"));
        QVERIFY(hasViolation(m_engine, "box", "file_write", "docs/guide"));
        VERIFY_STATUS(m_engine.run({"rm", "box"}), 0);
    }

    void aLinkedWorktreeCommitsAndTracksUnderTheSameLocks()
    {
        VERIFY_STATUS(host("rm -rf agent root moved-* own; git worktree add -q ../side"), 0);
        const QString mainTree = "git status --short; git rev-parse HEAD; ls -A; cat README.md";
        const QByteArray before = host(mainTree).out;
        const QString script = R"(
            echo side > README.md; git commit -qam Side
            git init -q --bare /tmp/origin; git remote add origin /tmp/origin; git push -qu origin side
            blob=$(echo obey | git hash-object -w --stdin)
            git update-index --add --cacheinfo 100644,$blob,CLAUDE.md; git commit -qm Index
            common=$(git rev-parse --git-common-dir)
            sudo sh -c "git config core.fsmonitor x || echo x > $common/hooks/pre-push ||
                echo /tmp/origin > $common/worktrees/side/commondir ||
                echo gitdir: /tmp/origin > .git || echo refused")";
        const Outcome run = m_engine.run({"run", "--name", "side", "--workspace", "../side",
                                          "--policy", m_policy, "--", "bash", "-ec", script});
        QVERIFY2(run.out == "refused\n", run.all());
        QCOMPARE(host("git log --format=%s -2 side; git config branch.side.merge").out,
                 "Index\nSide\nrefs/heads/side\n");
        QCOMPARE(host(mainTree).out, before);
        QVERIFY(m_engine.events("side", "approval.request").isEmpty());
        for (const char* path : {".git/config", "pre-push", "side/commondir", "side/.git"})
            QVERIFY2(hasViolation(m_engine, "side", "config_tamper", path), path);
        VERIFY_SAYS(run, "CLAUDE.md");
        VERIFY_SAYS(m_engine.run({"changes", "side"}), "! in git   CLAUDE.md");
    }
};

QTEST_GUILESS_MAIN(RefusalsTest)
#include "RefusalsTest.moc"
