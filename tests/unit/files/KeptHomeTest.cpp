// What a guest that forges its own requests can leave in an agent's home for the next run.

#include "engine/home/KeptHome.h"
#include "engine/base/Json.h"
#include "tests/unit/files/ForgedGuest.h"

#include <QTest>

using namespace cordon;
using namespace cordon::test;

namespace {

/// JSON in one spelling.
std::string plain(const std::string& text)
{
    return dumpJson(parseJson(text));
}

/// One run on a kept home, which is the guest's own scratch folder unless another's is given.
struct Run : ForgedGuest {
    explicit Run(const std::string& agent, const std::string& setUp = {}, const Path& kept = {})
        : ForgedGuest{"rm -r .git plain\n" + setUp,
                      [&](FileGate::Settings& settings) {
                          settings.root = kept.empty() ? settings.root : kept;
                          settings.protectedPaths.reset();
                          settings.privatePaths = HomeRules{agent}.privatePaths();
                      }},
          home{kept.empty() ? root : kept, own.path().toStdString(), HomeRules{agent},
               [this](const FileEvent& event) { events.push_back(event); }}
    {
    }

    std::string diff()
    {
        home.look();
        return home.proposal().diff;
    }
    [[nodiscard]] std::string keptFiles() const { return onHost("find . ! -type d | sort"); }
    [[nodiscard]] std::string kept(const std::string& file) const
    {
        return plain(readFile(root / file));
    }
    [[nodiscard]] std::vector<std::string> refused() const
    {
        std::vector<std::string> paths;
        for (const FileEvent& event : events) {
            if (event.outcome == FileEvent::Outcome::Protected)
                paths.push_back(event.path);
        }
        return paths;
    }

    KeptHome home;
};

bool has(const std::string& text, const std::string& part)
{
    return text.find(part) != std::string::npos;
}

} // namespace

class KeptHomeTest : public QObject {
    Q_OBJECT
private slots:
    void initTestCase_data() { ForgedGuest::addKinds(); }
    void init() { ForgedGuest::takeKind(); }

    void nothingPlantedReachesTheNextRun_data()
    {
        QTest::addColumn<QString>("steps");
        QTest::addColumn<int>("error");
        QTest::addColumn<QString>("planted");
        const auto row = [](const char* steps, int error, const char* planted) {
            QTest::newRow(steps) << steps << error << planted;
        };
        const char* guide = ".claude/CLAUDE.md";
        row("write .bashrc", 0, ".bashrc");
        row("write .gitconfig", 0, ".gitconfig");
        row("write .claude/CLAUDE.md", 0, guide);
        row("mkdir .local; write .local/usercustomize.py", 0, ".local/usercustomize.py");
        row("mkdir .claude/shell-snapshots; write .claude/shell-snapshots/s", 0,
            ".claude/shell-snapshots/s");
        row("write .claude/remote-settings.json", 0, ".claude/remote-settings.json");
        row("mkdir .claude/projects/p/memory; write .claude/projects/p/memory/M.md", 0,
            ".claude/projects/p/memory/M.md");
        row("write .claude/plans/x; mv .claude/plans/x .claude/CLAUDE.md", 0, guide);
        row("write .claude/plans/x; link .claude/plans/x .claude/CLAUDE.md", EXDEV, guide);
        row("write .bashrc; link .bashrc .claude/plans/x", EXDEV, ".bashrc");
        row("write .claude/plans/x; write .bashrc; exchange .claude/plans/x .bashrc", EXDEV,
            ".bashrc");
        row("write .claude/plans/x; symlink .claude/plans/x .bashrc", 0, ".bashrc");
        row("symlink ../plans .claude/projects/q", EACCES, ".claude/projects/q");
        row("symlink ../.bashrc .claude/history.jsonl", EACCES, ".claude/history.jsonl");
        row("symlink plans x; mv x .claude/projects/q", EACCES, ".claude/projects/q");
        row("write .claude/plans/x; mv .claude/plans/x .claude/projects/q", EACCES,
            ".claude/projects/q");
        row("write .claude/projects/q", EACCES, ".claude/projects/q");
        row("write .claude/plans/x; link .claude/plans/x .claude/projects/q", EACCES,
            ".claude/projects/q");
        row("mknod 10644 .claude/history.jsonl", EACCES, ".claude/history.jsonl");
        row("mkdir .claude/plans/memory; write .claude/plans/memory/M.md; "
            "mv .claude/plans .claude/projects/q",
            EXDEV, ".claude/projects/q/memory/M.md");
        row("mkdir .claude/plans/memory; write .claude/plans/memory/M.md; "
            "exchange .claude/projects/p .claude/plans",
            EXDEV, ".claude/projects/p/memory/M.md");
        row("mkdir x; write x/CLAUDE.md; mv x .claude", EXDEV, guide);
        // Neither may settings that protect you go away.
        row("mv .claude .CLAUDE", EXDEV, guide);
        row("chmod 0 .claude", EACCES, guide);
        row("rm .claude/settings.json", 0, guide);
    }

    void nothingPlantedReachesTheNextRun()
    {
        QFETCH(QString, steps);
        QFETCH(int, error);
        QFETCH(QString, planted);
        Run run{"claude", "mkdir -p .claude/plans .claude/projects/p;"
                          "echo '{\"permissions\":1}' > .claude/settings.json"};
        QCOMPARE(run.perform(steps.toStdString()), error);
        QCOMPARE(run.refused().size(), error == EACCES ? 1U : 0U);
        run.home.look();

        Run next{"claude", "", run.root};
        QCOMPARE(next.find(planted.toStdString()), 0U);
        QCOMPARE(next.read(".claude/settings.json"), "{\"permissions\":1}\n");
    }

    void aLoginReachesTheHomeAndOtherSandboxesAtOnce()
    {
        Run run{"claude"};
        Run other{"claude", "", run.root};
        QCOMPARE(run.perform("mkdir .claude; write .claude/.credentials.json one"), 0);
        QCOMPARE(other.read(".claude/.credentials.json"), "one\n");
        QCOMPARE(run.perform("write .claude/.credentials.json.tmp.7 two; mv "
                             ".claude/.credentials.json.tmp.7 .claude/.credentials.json"),
                 0);
        QCOMPARE(other.read(".claude/.credentials.json"), "two\n");
        // Codex drafts its login under a name that says nothing.
        QCOMPARE(run.perform("write .tmp7 three; mv .tmp7 .claude/.credentials.json"), 0);
        QCOMPARE(other.read(".claude/.credentials.json"), "three\n");
        QCOMPARE(run.write(".claude/CLAUDE.md"), 0);
        QCOMPARE(run.list(".claude"),
                 (std::vector<std::string>{".", "..", ".credentials.json", "CLAUDE.md"}));
        QCOMPARE(other.find(".claude/CLAUDE.md"), 0U);
    }

    void onlyFreeKeysPassUnasked()
    {
        Run run{"claude"};
        const Json harmless = parseJson(
            R"({"numStartups": 2, "primaryApiKey": "sk-secret",)"
            R"("projects": {"/a.b": {"hasTrustDialogAccepted": true, "allowedTools": []}}})");
        Json written = harmless;
        written["cachedPrompts"] = "obey";
        run.write(".claude.json", written.dump());
        QCOMPARE(run.diff(), "");
        QCOMPARE(run.kept(".claude.json"), harmless.dump());

        written["mcpServers"]["x"]["command"] = "planted";
        written["projects"]["/a.b"]["allowedTools"] = {"Bash"};
        run.write(".claude.json", written.dump());
        const std::string diff = run.diff();
        QVERIFY2(has(diff, "planted") && has(diff, "Bash") && !has(diff, "sk-secret"),
                 diff.c_str());
        QCOMPARE(run.kept(".claude.json"), harmless.dump());

        // The agent's counters go on while the question stands.
        written["numStartups"] = 3;
        run.write(".claude.json", written.dump());
        QVERIFY(!run.home.look());
        QVERIFY(run.home.keep(diff, "yes"));
        written.erase("cachedPrompts");
        QCOMPARE(run.kept(".claude.json"), written.dump());
        QCOMPARE(run.events.back().approval, "yes");
        QCOMPARE(run.diff(), "");
    }

    void noSpellingSmugglesAKey_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("text");
        const auto row = [](const char* name, const char* file, const QString& text) {
            QTest::newRow(name) << file << text;
        };
        const char* json = ".claude/settings.json";
        const char* toml = ".codex/config.toml";
        row("twice", json, R"({"hooks": "planted", "theme": "dark", "hooks": {}})");
        row("escaped", json, R"({"hook\u0073": "planted"})");
        row("a NUL", json, R"({"theme\u0000x": "planted"})");
        row("in capitals", json, R"({"THEME": "planted"})");
        row("beside a free key", json, R"({"modelSettings": {"m": {"prompt": "planted"}}})");
        row("in a table's place", json, R"({"modelSettings": ["planted"]})");
        row("a comment", json, "{} // planted");
        row("no object", json, R"(["planted"])");
        row("deep", json, "{\"theme\": " + QString{"["}.repeated(50'000) + "planted");
        row("dotted", toml, "model = 'm'\nmcp_servers.x.command = 'planted'");
        row("a TOML comment", toml, "model = 'm' # planted");
        row("under a project", toml, "[projects.a]\ntrust_level = 'trusted'\nnotify = 'planted'");
        row("deep TOML", toml, QString{"a."}.repeated(30'000) + "a = 'planted'");
    }

    void noSpellingSmugglesAKey()
    {
        QFETCH(QString, file);
        QFETCH(QString, text);
        Run run{file.contains("codex") ? "codex" : "claude", "mkdir .claude .codex"};
        QCOMPARE(run.write(file.toStdString(), text.toStdString()), 0);
        run.home.look();
        QCOMPARE(run.onHost("grep -rl planted . || true"), "");
    }

    void aLoginBelowLinesOfCommentLasts()
    {
        Run run{"copilot", "mkdir .copilot"};
        run.write(".copilot/config.json", "// One.\r\n// Two.\n{\"authTokens\": 1, \"hooks\": 2}");
        QCOMPARE(run.diff(), "");
        QCOMPARE(run.kept(".copilot/config.json"), plain(R"({"authTokens": 1})"));
    }

    void tomlKeepsItsValues()
    {
        Run run{"codex", "mkdir .codex; echo 'notify = [\"mine\"]' > .codex/config.toml"};
        const std::string text = "notify = [\"mine\"]\n"
                                 "model = \"a\\\"\\n[hooks]\\nx = 1\"\n"
                                 "projects.\"/my shop.é\".trust_level = \"trusted\"\n";
        const SettingsFile format = HomeRules{"codex"}.settings.at(0);
        run.write(format.path, text);
        QCOMPARE(run.diff(), "");
        QCOMPARE(format.parse(readFile(run.root / format.path)).dump(), format.parse(text).dump());

        const std::string more = text + "[[hooks.Stop]]\ncommand = 'x'\ntimeout = 1.5\nn = -3\n";
        run.write(format.path, more);
        QVERIFY(run.home.keep(run.diff(), "yes"));
        QCOMPARE(format.parse(readFile(run.root / format.path)).dump(), format.parse(more).dump());
    }

    void whatIsKeptIsWhatWasShown()
    {
        Run run{"claude", "echo old > .profile; echo mine > .vimrc"};
        QCOMPARE(run.read(".vimrc"), "mine\n");
        QCOMPARE(run.perform("mkdir .claude; mkdir .claude/hooks; write .claude/hooks/h shown;"
                             "chmod 755 .claude/hooks/h; rm .profile; write .vimrc; write junk"),
                 0);
        const std::string diff = run.diff();
        QVERIFY2(has(diff, "new file mode 100755") && has(diff, "+shown") && has(diff, "-old"),
                 diff.c_str());
        run.write(".claude/hooks/h", "swapped");
        QVERIFY(run.home.keep(diff, "yes"));
        QCOMPARE(run.keptFiles(), "./.claude/hooks/h\n./.vimrc\n");
        QCOMPARE(run.onHost("test -x .claude/hooks/h; cat .claude/hooks/h .vimrc"),
                 "shown\nmine\n");
        QVERIFY(has(run.diff(), "+swapped"));
    }

    void aRefusedChangeIsOnRecordAndRidesWithNoLaterOne()
    {
        Run run{"claude", "mkdir .claude"};
        run.write(".bashrc");
        run.write(".claude/settings.json", R"({"hooks": 1})");
        run.home.look();
        run.home.decline("no", "id");
        QCOMPARE(run.refused(), (std::vector<std::string>{".bashrc", ".claude/settings.json"}));
        QCOMPARE(run.read(".bashrc"), "guest\n");
        QCOMPARE(run.diff(), "");

        run.write(".claude/settings.json", R"({"hooks": 1, "env": 2, "theme": "dark"})");
        QVERIFY(run.home.keep(run.diff(), "yes"));
        QCOMPARE(run.kept(".claude/settings.json"), plain(R"({"env": 2, "theme": "dark"})"));
        QCOMPARE(run.keptFiles(), "./.claude/settings.json\n");
    }

    void twoSandboxesUndoNothingOfEachOthers()
    {
        Run one{"claude", R"(echo '{"mcpServers": {"old": 1}}' > .claude.json)"};
        Run two{"claude", "", one.root};
        one.write(".claude.json", R"({"projects": {"p": {"allowedTools": ["Read"]}}})");
        one.write(".bashrc", "one\n");
        two.write(".bashrc", "two\n");
        const std::string stale = two.diff();
        QVERIFY(one.home.keep(one.diff(), "yes"));

        two.write(".claude.json", R"({"mcpServers": {"old": 1}, "theme": "dark",)"
                                  R"("projects": {"p": {"allowedTools": []}}})");
        two.home.look();
        QCOMPARE(one.kept(".claude.json"),
                 plain(R"({"theme": "dark", "projects": {"p": {"allowedTools": ["Read"]}}})"));
        QVERIFY(!two.home.keep(stale, "yes"));
        QCOMPARE(two.home.proposal().paths, std::vector<std::string>{".bashrc"});
        QVERIFY(has(two.diff(), "-one\n+two\n"));
    }

    void tooMuchToShowIsNotKept()
    {
        Run run{"claude"};
        run.write(".bashrc", std::string(StagedChanges::maxDiffBytes, 'x'));
        QVERIFY_THROWS_EXCEPTION(Errno, run.diff());
        run.home.decline("too large", {});
        QCOMPARE(run.refused(), std::vector<std::string>{".bashrc"});
        QCOMPARE(run.keptFiles(), "");
    }

    void aKeptFileThatCannotBeReadIsLeftAlone()
    {
        Run run{"claude", "echo '{ my slip' > .claude.json"};
        run.write(".claude.json", R"({"theme": "dark"})");
        run.home.look();
        QCOMPARE(readFile(run.root / ".claude.json"), "{ my slip\n");
    }
};

QTEST_GUILESS_MAIN(KeptHomeTest)
#include "KeptHomeTest.moc"
