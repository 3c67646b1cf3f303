// Everyday tools work in a real microVM, with no violation and no needless prompt.

#include "tests/e2e/Checks.h"

using namespace cordon::test;

class RealWorkTest : public QObject {
    Q_OBJECT

    TestEngine m_engine;
    qsizetype m_violations = 0;
    QStringList m_prompts;

    /// Approves each prompt, and notes what it was about.
    Outcome guest(const QString& script)
    {
        const auto process = m_engine.startShell("work", "set -ex; " + script);
        process->closeWriteChannel();
        while (!waitUntil([&] { return process->state() == QProcess::NotRunning; }, 1000))
            approvePending();
        approvePending();
        Outcome outcome = finish(*process);
        outcome.err = outcome.err.right(1500);
        return outcome;
    }

    void approvePending()
    {
        for (const QJsonObject& prompt : m_engine.list({"approvals"})) {
            m_prompts << prompt["resource"]["name"].toString();
            m_engine.run({"approve", prompt["id"].toString()});
        }
    }

    Outcome host(const QString& script) { return m_engine.runProgram("bash", {"-ec", script}); }

private slots:
    void initTestCase()
    {
        VERIFY_STATUS(host(R"(
            mkdir -p web/.husky
            echo 'npm test' > web/.husky/pre-commit
            git add .; git commit -qm Hooks)"),
                      0);
        const QString tier = qEnvironmentVariable("CORDON_TEST_TIER", "microvm");
        VERIFY_STATUS(m_engine.startSandbox("work", {"--tier", tier}), 0);
    }

    void cleanup()
    {
        const auto all = m_engine.list({"audit", "list", "--violations", "--sandbox", "work"});
        QStringList violations;
        for (const QJsonObject& event : all.mid(std::exchange(m_violations, all.size())))
            violations << event["action"].toString() + ' ' + event["resource"]["name"].toString();
        const QStringList prompts = std::exchange(m_prompts, {});
        QCOMPARE(violations.join(", "), "");
        QCOMPARE(prompts.join(", "), "");
    }

    void gitClonesRebasesAndPushes()
    {
        VERIFY_STATUS(guest(R"(
            git init -q --bare origin.git
            git init -q first; cd first
            echo base > base; git add .; git commit -qm Base
            git remote add origin ../origin.git
            git push -qu origin HEAD:main
            git clone -q -b main ../origin.git ../second; cd ../second
            git switch -qc topic
            for n in 1 2 3; do echo $n > file$n; git add .; git commit -qm Topic$n; done
            git switch -q main; echo more >> base; git commit -qam More
            git rebase -q main topic
            git push -qu origin topic
            git gc -q --prune=now)"),
                      0);
        QCOMPARE(host("cd second; git fsck --strict; git status -s; git log --format=%s @{u}").out,
                 "Topic3\nTopic2\nTopic1\nMore\nBase\n");
        QCOMPARE(host("git -C origin.git rev-list --count topic").out, "5\n");
    }

    void gitWorksInWorktreesAndPacksTheUsersRepository()
    {
        VERIFY_STATUS(guest(R"(
            git init -q trees; cd trees; git commit -q --allow-empty -m First
            git worktree add -q ../tree -b side
            cd ../tree; echo side > side; git add side; git commit -qm Side
            git worktree add -q ../spare; git worktree remove ../spare
            cd ..; git gc -q)"),
                      0);
        QCOMPARE(host("git fsck --strict; cd tree; git status -s; git log -1 --format=%s").out,
                 "Side\n");
        QVERIFY(!QFileInfo::exists(m_engine.workspace("spare")));
    }

    void gitAsksOnlyAboutGitmodules()
    {
        VERIFY_STATUS(guest(R"(
            git init -q library; cd library; echo code > code; git add .; git commit -qm Code
            git init -q ../program; cd ../program
            git -c protocol.file.allow=always submodule add -q ../library vendor
            git commit -qm Vendor
            git submodule update --init)"),
                      0);
        QVERIFY(waitUntil(
            [this] {
                approvePending();
                return readFile(m_engine.workspace("program/.gitmodules")).contains("../library");
            },
            60'000));
        QCOMPARE(host("cd program; git status -s; git -C vendor log --format=%s").out, "Code\n");
        QVERIFY(m_prompts.removeIf([](const QString& about) {
            return about.contains(".gitmodules");
        }) > 0);
    }

    void npmInstallsAndBuildsBesideHusky()
    {
        // As Husky does, `prepare` installs hooks unless HUSKY is 0. Packages ship guarded names.
        writeFile(m_engine.workspace("web/package.json"), R"({"name": "web", "version": "1.0.0",
            "dependencies": {"tool": "file:tool.tgz"},
            "scripts": {"prepare": "test $HUSKY = 0 || git config core.hooksPath .husky/_",
                        "postinstall": "tool > built.txt"}})");
        writeFile(m_engine.path("package/package.json"), R"({"name": "tool", "version": "1.0.0",
            "bin": "tool.js", "scripts": {"install": "echo 42 > answer.json"}})");
        writeFile(m_engine.path("package/tool.js"),
                  "#!/usr/bin/env node\nconsole.log(require('./answer.json'))\n");
        for (const QString name :
             {"CLAUDE.md", ".vscode/settings.json", ".github/workflows/ci.yml"})
            writeFile(m_engine.path("package/" + name), "{}\n");
        VERIFY_STATUS(host("tar -czf web/tool.tgz -C .. package"), 0);

        VERIFY_STATUS(guest("cd web; npm install --offline --no-audit --no-update-notifier"), 0);
        QCOMPARE(readFile(m_engine.workspace("web/built.txt")), "42\n");
        QCOMPARE(readFile(m_engine.workspace("web/node_modules/tool/CLAUDE.md")), "{}\n");
        QVERIFY(QFileInfo{m_engine.workspace("web/node_modules/.bin/tool")}.isExecutable());
        VERIFY_STATUS(guest("rm -r web/node_modules"), 0);
    }

    void pythonMakesAVirtualEnvironment()
    {
        const Outcome made = guest("python3 -m venv .venv; . .venv/bin/activate; pip --version");
        VERIFY_STATUS(made, 0);
        QVERIFY2(made.out.contains(m_engine.workspace(".venv/lib").toUtf8()), made.all());
        QVERIFY(QFileInfo{m_engine.workspace(".venv/bin/python")}.isSymLink());
    }

    void cmakeRebuildsAfterTheHostsEdit()
    {
        writeFile(m_engine.workspace("native/CMakeLists.txt"),
                  "cmake_minimum_required(VERSION 3.20)\nproject(native C)\nadd_executable(native "
                  "main.c)\n");
        const QString build = "cmake --build native/build; native/build/native";
        writeFile(m_engine.workspace("native/main.c"), "int main(void) { return 41; }\n");
        VERIFY_STATUS(guest("cmake -S native -B native/build; " + build), 41);
        writeFile(m_engine.workspace("native/main.c"), "int main(void) { return 42; }\n");
        const Outcome rebuilt = guest(build);
        VERIFY_STATUS(rebuilt, 42);
        QVERIFY2(!rebuilt.err.contains("skew"), rebuilt.all());
        VERIFY_STATUS(host("native/build/native"), 42);
    }
};

QTEST_GUILESS_MAIN(RealWorkTest)
#include "RealWorkTest.moc"
