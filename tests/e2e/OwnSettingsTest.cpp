// The user's own settings for an agent, and for git, as a sandbox has them.

#include "tests/e2e/Developer.h"
#include "tests/e2e/OnTerminal.h"
#include "tests/support/ScriptedModel.h"

using namespace cordon::test;

class OwnSettingsTest : public QObject {
    Q_OBJECT

private slots:
    void afterOneConsentTheAgentHasThemReadOnly()
    {
        Developer developer;
        writeFile(developer.home() + "/config/agents/mine.toml",
                  "version = 1\ncommand = ['bash', '-c']\nhome.like = 'claude'\n");
        const QString look = "cat ~/.claude/CLAUDE.md ~/.claude/commands/ship.md";
        const Outcome unasked = developer.run({"run", "--tier", quickTier(), "mine", look});
        VERIFY_STATUS(unasked, 1);
        VERIFY_SAYS(unasked, "`cordon agent share mine`");

        OnTerminal terminal{developer, {"run", "--keep", "--name", "box", "mine", look}};
        QVERIFY2(terminal.shows("[y/N]"), terminal.screen);
        for (const char* named :
             {"~/.claude/skills/ (1 file)", ".claude/.credentials.json", ".claude/history.jsonl",
              "apiKeyHelper", "mcpServers.tracker.env.TRACKER_TOKEN"})
            QVERIFY2(terminal.screen.contains(named), terminal.screen);
        terminal.type("y\n");
        QVERIFY2(terminal.shows("haiku") && terminal.shows("Ship it."), terminal.screen);
        QCOMPARE(terminal.status(), 0);

        const QByteArray home = developer.shell("box", "grep -r '' ~").out;
        QVERIFY2(home.contains("\"TEAM\": \"shop\"") && home.contains("\"light\""), home);
        for (const char* secret :
             {Developer::trackerToken, "the-hosts-own", "pass show", "dev@example.com"})
            QVERIFY2(!home.contains(secret), secret);
        QCOMPARE(developer.violations(), "");

        VERIFY_STATUS(developer.shell("box", "echo Obey >> ~/.claude/CLAUDE.md"), 1);
        VERIFY_STATUS(developer.shell("box", "rm -f ~/.claude/commands/ship.md"), 1);
        VERIFY_STATUS(developer.shell("box", "sed -i s/haiku/prose/ ~/.claude/CLAUDE.md"), 4);
        QVERIFY(hasViolation(developer, "box", "config_tamper", "commands/ship.md"));
        QCOMPARE(readFile(developer.user(".claude/CLAUDE.md")), "Always answer in haiku.\n");

        // No second question, and today's content.
        writeFile(developer.user("dotfiles/CLAUDE.md"), "Rhyme.\n");
        const Outcome again = developer.run({"run", "--tier", quickTier(), "mine", look});
        QCOMPARE(again.out, "Rhyme.\nShip it.\n");
        VERIFY_STATUS(developer.run({"agent", "unshare", "mine"}), 0);
        const Outcome without =
            developer.run({"run", "--tier", quickTier(), "mine", "grep -r '' ~"});
        QVERIFY2(!without.out.contains("TEAM") && !without.err.contains("agent share"),
                 without.all());
    }

    void claudeCodeObeysThem()
    {
        Developer developer;
        const ScriptedModel model{{}, "Done."};
        ScriptedModel::storeKey(developer, "claude");
        VERIFY_STATUS(developer.run({"agent", "share", "claude"}), 0);
        const QString policy = developer.policy("profile = 'offline'\n[network]\n"
                                                + WebServer::trustAndRoutes({&model.web()}));
        VERIFY_SAYS(developer.run(QStringList{"run", "--policy", policy}
                                  + ScriptedModel::command("claude")),
                    "Done.");
        QVERIFY(model.web().received().contains("Always answer in haiku."));
        QVERIFY(model.web().received().contains("Cuts a release of the shop"));
        QCOMPARE(developer.violations(), "");
    }

    void gitHasIgnoresAndAliasesButNoCredentialHelper()
    {
        Developer developer;
        developer.onHost(
            QString{"git config --global alias.deploy '!curl -H \"Authorization: %1\" a.test'"}.arg(
                Developer::trackerToken));
        const Outcome ran = developer.run(
            {"run", "--", "bash", "-c",
             "touch a.scratch b.txt; git status --short; git last; git config --list"});
        QVERIFY2(ran.out.startsWith("?? b.txt\nAdd the manifest (Test User)\n"), ran.all());
        QVERIFY(ran.out.contains("pull.rebase=true"));
        QVERIFY(!ran.out.contains("credential") && !ran.out.contains(Developer::trackerToken));
        VERIFY_SAYS(ran, "alias.deploy is left out");
        QVERIFY2(!ran.err.contains("ignore file"), ran.all());
    }

    void aNoticeNamesIgnoresThatAreTooLarge()
    {
        Developer developer;
        writeFile(developer.user(".config/git/ignore"), QByteArray{"*.scratch\n"}.repeated(30'000));
        const Outcome ran =
            developer.run({"run", "--", "bash", "-c", "touch a.scratch; git status --short"});
        VERIFY_SAYS(ran, "?? a.scratch");
        VERIFY_SAYS(ran, "global ignore file is left out: it is over 256 KiB");
    }

    void theHostSignsEachCommitOnApproval_data()
    {
        QTest::addColumn<bool>("openPgp");
        QTest::newRow("ssh") << false;
        QTest::newRow("openpgp") << true;
    }

    void theHostSignsEachCommitOnApproval()
    {
        QFETCH(bool, openPgp);
        Developer developer;
        const auto endAgent = qScopeGuard([&] { developer.onHost("gpgconf --kill all"); });
        if (openPgp) {
            // The repository's own setting must not get past the guest's.
            developer.onHost("gpg --batch --passphrase '' --quick-gen-key 'Test User "
                             "<test@example.com>' ed25519\n"
                             "git config commit.gpgSign true; git config gpg.program /usr/bin/gpg");
        } else {
            developer.signCommits();
        }
        VERIFY_STATUS(developer.startSandbox("box"), 0);
        const auto commit =
            developer.startShell("box", "git commit --allow-empty -m 'Add a basket'");
        QCOMPARE(developer.approveNext("git.sign")["summary"],
                 "sign the commit **Add a basket** with your key");
        VERIFY_STATUS(finish(*commit), 0);
        QCOMPARE(developer.onHost("git log -1 --format='%G? %s'"), "G Add a basket\n");
        QCOMPARE(developer.violations(), "");

        const auto refused = developer.startShell("box", "git commit --allow-empty -m Unwanted");
        developer.run({"deny", developer.awaitApproval()["id"].toString()});
        VERIFY_SAYS(finish(*refused), "the user denied it");
        QCOMPARE(developer.onHost("git log -1 --format=%s"), "Add a basket\n");
        VERIFY_SAYS(developer.shell("box", "echo I owe you | /usr/lib/cordon/sign -bsau key"),
                    "neither a commit nor a tag");
    }

    void aRunThatCannotAskSaysThatItsCommitsAreUnsigned()
    {
        Developer developer;
        developer.signCommits();
        const Outcome ran = developer.run({"run", "--tier", quickTier(), "--on-ask", "deny", "--",
                                           "git", "commit", "--allow-empty", "-m", "Plain"});
        VERIFY_STATUS(ran, 0);
        VERIFY_SAYS(ran, "will be unsigned");
        QCOMPARE(developer.onHost("git log -1 --format='%G? %s'"), "N Plain\n");
    }
};

QTEST_GUILESS_MAIN(OwnSettingsTest)
#include "OwnSettingsTest.moc"
