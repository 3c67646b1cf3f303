#include "engine/agents/AgentPolicy.h"
#include "engine/home/HomeRules.h"
#include "engine/policy/Decision.h"
#include "tests/unit/image/Scratch.h"

#include <QTest>

#include <sys/stat.h>

using namespace cordon;

namespace {

using Words = std::vector<std::string>;

const std::string bot = R"(version = 1
title = "Our bot"
presets = ["openai"]
hosts = ["LLM.example.com"]
arguments = ["--quiet"]

[install]
npm = "@acme/bot"
release = "1.2.3"
program = "@acme/bot/bin/bot.js"
node = 22

[key]
variable = "BOT_KEY"
hosts = ["llm.example.com"]

[environment]
BOT_UPDATES = "off"
BOT_TOKEN = {same_as = "BOT_KEY"}

[files]
"/etc/bot/defaults.json" = "{}"

[home]
state = ["~/.bot/sessions/"]
guarded = [".bot/hooks"]
settings = {path = ".bot/config.json", free_keys = ["ui.theme"]}
)";

Path save(const Scratch& scratch, const std::string& name, const std::string& text)
{
    Path file = makePrivateFolder(agentsFolder(scratch.paths)) / name;
    writeFile(file, text);
    return file;
}

Policy policyOf(const Scratch& scratch, const std::string& agent)
{
    return loadPolicyFor(agentProfile(scratch.paths, agent), scratch.paths,
                         {.administratorFile = scratch.folder / "administrator.toml"});
}

/// "host=NAME" for each key, which must be one that a run can go without.
QStringList keysOf(const Policy& policy)
{
    QStringList keys;
    for (const SecretBinding& secret : policy.traffic.secrets) {
        for (const HostPattern& host : secret.hosts)
            keys << QString::fromStdString(host.host + (secret.optional ? "=" : " needs ")
                                           + secret.name);
    }
    return keys;
}

QString failureFor(const Scratch& scratch, const std::string& agent)
{
    return failureOf([&] { std::ignore = agentProfile(scratch.paths, agent); });
}

} // namespace

class AgentProfileTest final : public QObject {
    Q_OBJECT
private slots:
    void eachBuiltInAgentHasAPackageAHostAndAKey_data()
    {
        QTest::addColumn<QString>("host");
        QTest::addColumn<QString>("key");
        const QString anthropic = "api.anthropic.com=ANTHROPIC_API_KEY";
        QTest::newRow("aider") << "api.anthropic.com" << anthropic;
        QTest::newRow("claude") << "api.anthropic.com" << anthropic;
        QTest::newRow("Codex") << "api.openai.com" << "api.openai.com=OPENAI_API_KEY";
        QTest::newRow("copilot") << "api.business.githubcopilot.com"
                                 << "*.githubcopilot.com=COPILOT_GITHUB_TOKEN";
        QTest::newRow("gemini") << "generativelanguage.googleapis.com"
                                << "generativelanguage.googleapis.com=GEMINI_API_KEY";
        QTest::newRow("opencode") << "api.anthropic.com" << anthropic;
    }

    void eachBuiltInAgentHasAPackageAHostAndAKey()
    {
        QFETCH(QString, host);
        QFETCH(QString, key);
        const Scratch scratch;
        const AgentProfile profile = agentProfile(scratch.paths, QTest::currentDataTag());
        QVERIFY(profile.package && profile.file.empty());
        QVERIFY(HomeRules::existFor(profile.homeLike));
        QCOMPARE(QString::fromStdString(HomeRules{profile.homeLike}.clash()), "");
        const Policy policy = policyOf(scratch, profile.name);
        QCOMPARE(decide(policy, {host.toStdString(), 443}).verdict, Verdict::Allow);
        QVERIFY2(keysOf(policy).contains(key), qPrintable(keysOf(policy).join(' ')));
    }

    void unknownAgentListsTheKnownOnes()
    {
        const Scratch scratch;
        save(scratch, "bot.toml", bot);
        for (const char* draft : {".#bot.toml", "bot.toml~", "notes.txt"})
            save(scratch, draft, "");
        const QString failure = failureFor(scratch, "../\033[2Jls");
        QVERIFY2(failure.contains("are aider, bot, claude, codex, copilot, gemini, opencode."),
                 qPrintable(failure));
        QVERIFY(failure.contains("cordon run -- COMMAND"));
        QVERIFY(!failure.contains('\033'));
    }

    void ownProfileIsReadHoweverItIsSaved_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("plain") << "bot.toml" << QByteArray::fromStdString(bot);
        QTest::newRow("on Windows")
            << "Bot.TOML" << "\xef\xbb\xbf" + QByteArray::fromStdString(bot).replace("\n", "\r\n");
    }

    void ownProfileIsReadHoweverItIsSaved()
    {
        QFETCH(QString, file);
        QFETCH(QByteArray, text);
        const Scratch scratch;
        save(scratch, file.toStdString(), text.toStdString());
        const AgentProfile profile = agentProfile(scratch.paths, "bot");
        QCOMPARE(profile.title, "Our bot");
        QCOMPARE(profile.command, (Words{"bot", "--quiet"}));
        QCOMPARE(profile.package->name + ' ' + profile.package->release, "@acme/bot 1.2.3");
        QCOMPARE(profile.package->node, 22U);
        QCOMPARE(profile.environment.at("BOT_UPDATES"), "off");
        QCOMPARE(profile.aliases.at("BOT_TOKEN"), "BOT_KEY");
        QCOMPARE(profile.files.at("/etc/bot/defaults.json"), "{}");
        const HomeRules home{profile.homeLike, profile.homeRules};
        QCOMPARE(home.state, Words{".bot/sessions"});
        QCOMPARE(home.guards(".bot/hooks/start"), Glob::Reach::Covers);
        QCOMPARE(home.guards(".bashrc"), Glob::Reach::Covers);
        QCOMPARE(home.settings.at(0).freeKeys.at(0), (Words{"ui", "theme"}));
    }

    void ownHostsAndKeyJoinThePolicyAndYieldToADenial()
    {
        const Scratch scratch;
        const Path file = save(scratch, "bot.toml", bot);
        const Policy policy = policyOf(scratch, "bot");
        QCOMPARE(decide(policy, {"llm.example.com", 443}).verdict, Verdict::Allow);
        QVERIFY(keysOf(policy).contains("llm.example.com=BOT_KEY"));
        // So a share that holds the file locks it.
        QCOMPARE(policy.sourceFiles, std::vector{file});
        QCOMPARE(decide(policyOf(scratch, "claude"), {"llm.example.com", 443}).verdict,
                 Verdict::Ask);

        writeFile(scratch.folder / "administrator.toml",
                  "version = 1\nnetwork.deny = ['*.example.com']");
        QCOMPARE(decide(policyOf(scratch, "bot"), {"llm.example.com", 443}).verdict, Verdict::Deny);
    }

    void ownProfileReplacesABuiltInOneAndKeepsItsHome()
    {
        const Scratch scratch;
        save(scratch, "claude.toml", "version = 1\ncommand = ['./claude']");
        const AgentProfile profile = agentProfile(scratch.paths, "claude");
        QVERIFY(!profile.package && profile.presets.empty());
        QCOMPARE(profile.command, Words{"./claude"});
        QCOMPARE((HomeRules{profile.homeLike, profile.homeRules}.guards(".claude/hooks")),
                 Glob::Reach::Covers);
    }

    void aSlipIsNamedWithItsLine_data()
    {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("says");
        const auto row = [](const char* from, const char* to, const char* says) {
            QTest::newRow(says) << from << to << says;
        };
        row("version = 1", "", "names no version");
        row("version = 1", "version = 2", ":1: version: this Cordon reads version 1, not 2");
        row("title", "titel", ":2: titel: unknown key; did you mean title?");
        row("\"Our bot\"", "Our bot", ":2: title: not valid TOML");
        row("Our bot", "\\u001b[2J", ":2: title: has a control character");
        row("openai", "opnai", "did you mean \"openai\"?");
        row("[\"--quiet\"]", "\"--quiet\"", ":5: arguments: expected a list of words");
        row("arguments", "command", "give either an [install] table, or a `command`");
        row("\"@acme/bot\"", "\"git+https://example.com/bot\"",
            ":8: install.npm: expected a package's");
        row("\"@acme/bot\"", "\"--foreground-scripts\"", "install.npm: expected a package's name");
        row("\"@acme/bot\"", "\"bot@1.0\"", "its version goes in install.release");
        row("release", "pypi", "either npm or PyPI");
        row("1.2.3", "file:../x", ":9: install.release: expected one version");
        row("@acme/bot/bin", "../..", ":10: install.program: expected a relative path");
        row("bot.js", "$(id)", "install.program: expected a relative path");
        row("node = 22", "presets = []", ":11: install.presets: this key belongs above the first");
        row("\"BOT_KEY\"", "\"sk-the-key-itself\"", "the value goes in with `cordon secret set`");
        row("llm.example.com", "*", "would hand BOT_KEY to any server");
        row("\"off\"", "false", ":18: environment.BOT_UPDATES: expected text in quotes");
        row("/etc/bot", "/etc/../usr", "expected a path below /etc");
        row("~/.bot/sessions/", "../other", "expected a path below the home");
        row("~/.bot/sessions/", ".bot", "the state .bot overlaps .bot/hooks");
        row("~/.bot/sessions/", "*", "overlaps .bashrc");
        row("~/.bot/sessions/", ".bot/*.json", "overlaps .bot/config.json");
        row("[home]", "[home]\nlike = 'nobody'", "expected the name of a built-in agent");
    }

    void aSlipIsNamedWithItsLine()
    {
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, says);
        const Scratch scratch;
        QString text = QString::fromStdString(bot);
        save(scratch, "bot.toml", text.replace(text.indexOf(from), from.size(), to).toStdString());
        const QString failure = failureFor(scratch, "bot");
        QVERIFY2(failure.contains("agents/bot.toml") && failure.contains(says),
                 qPrintable(failure));
        QVERIFY(!failure.contains("sk-the-key") && !failure.contains('\033'));
        QCOMPARE(failureFor(scratch, "claude"), "");
    }

    void aFileThatCannotBeAProfileIsRefused()
    {
        const Scratch scratch;
        save(scratch, "my bot.toml", bot);
        QVERIFY(failureFor(scratch, "my bot").contains("rename it"));
        save(scratch, "twin.toml", bot);
        save(scratch, "Twin.toml", bot);
        QVERIFY(failureFor(scratch, "twin").contains("keep one"));
        save(scratch, "huge.toml", bot + std::string(1 << 20, '#'));
        QVERIFY(failureFor(scratch, "huge").contains("huge.toml"));
        // The built-in one does not stand in for it.
        QCOMPARE(mkfifo((agentsFolder(scratch.paths) / "codex.toml").c_str(), 0600), 0);
        QVERIFY(failureFor(scratch, "codex").contains("not a plain file"));
    }
};

QTEST_GUILESS_MAIN(AgentProfileTest)
#include "AgentProfileTest.moc"
