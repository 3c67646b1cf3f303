// Imported images, and those that a project's recipe makes.

#include "tests/e2e/Machines.h"
#include "tests/e2e/OciImage.h"

#include <QRegularExpression>

using namespace cordon::test;

namespace {

constexpr auto checkOfTheSystem =
    "cat /opt/tool /opt/version; command -v nano || echo no nano; touch /opt/x || echo sealed";

QByteArray recipeFetchingFrom(const WebServer& tools)
{
    return ("version = 1\n[image]\ninputs = ['version.txt']\n"
            "setup = ['curl -sSf http://tools.test -o /opt/tool', 'cp version.txt /opt/version',\n"
            "         'rm /usr/bin/nano; touch planted || true']\n"
            "[network]\nallow = ['tools.test']\n[network.routes]\n"
            + tools.routes())
        .toUtf8();
}

qsizetype recipesIn(const TestEngine& engine)
{
    return std::ranges::count(engine.list({"image", "ls"}), "recipe",
                              [](const QJsonObject& image) { return image["kind"].toString(); });
}

} // namespace

class ImagesTest : public QObject {
    Q_OBJECT
private slots:
    void theDefaultImageHasACurrentNode()
    {
        const TestEngine engine;
        const Outcome ran = engine.run({"run", "--tier", quickTier(), "--", "node", "--version"});
        QVERIFY2(ran.out.mid(1).split('.').first().toInt() >= 20, ran.all());
    }

    void anOciImageIsImportedRunListedAndRemoved()
    {
        const TestEngine engine;
        useOwnCache(engine);
        // A link that an import would follow if it wrote into the tree.
        writeFile(engine.path("victim"), "as it was\n");
        VERIFY_STATUS(
            makeOciImage(engine, "sh id sleep", "ln -s " + engine.path("victim") + " etc/group"),
            0);
        VERIFY_SAYS(engine.run({"image", "import", "../oci", "--name", "vm"}), "is Cordon's own");
        VERIFY_SAYS(engine.run({"image", "import", "README.md"}), "cannot import");
        VERIFY_STATUS(
            engine.runProgram("skopeo", {"copy", "oci:../oci", "docker-archive:../saved.tar"}), 0);
        VERIFY_SAYS(engine.run({"image", "import", "../saved.tar", "--name", "Tools"}),
                    "imported tools");
        for (const QString& tier : {QString{"microvm"}, quickTier()}) {
            const Outcome ran =
                engine.run({"run", "--tier", tier, "--image", "tools", "--", "sh", "-c",
                            "id -un; echo $FLAVOUR $PATH; test -e /doomed || echo $0 > made"});
            QVERIFY2(ran.out == "agent\nplain /opt/agent/bin:/tools:/bin\n", ran.all());
            QVERIFY(QFile::remove(engine.workspace("made")));
        }
        QCOMPARE(readFile(engine.path("victim")), "as it was\n");

        const QString manifest = engine.home() + "/cache/images/tools/current.json";
        writeFile(manifest, QString{readFile(manifest)}
                                .replace(QRegularExpression{"(built_at_ms.:)\\d+"}, "\\1 0")
                                .toUtf8());
        VERIFY_SAYS(engine.run({"image", "ls"}), "tools is more than a week old");
        const QStringList options{"--tier", quickTier(), "--image", "tools"};
        VERIFY_SAYS(engine.startSandbox("user", options + QStringList{"--keep"}),
                    "run `cordon image import --name tools");
        QVERIFY(!engine.startSandbox("second", options).err.contains("days old"));
        VERIFY_STATUS(engine.run({"rm", "second"}), 0);

        VERIFY_SAYS(engine.run({"image", "rm", "tools"}), "a sandbox still uses its files");
        VERIFY_STATUS(engine.run({"stop", "user"}), 0);
        VERIFY_STATUS(engine.run({"prune"}), 0);
        VERIFY_STATUS(engine.run({"start", "user"}), 0);
        VERIFY_STATUS(engine.run({"exec", "user", "--", "id"}), 0);
        VERIFY_SAYS(engine.startSandbox("third", options), "no image is named tools");
        VERIFY_STATUS(engine.run({"rm", "user"}), 0);
        QVERIFY(waitUntil([&] { return QDir{engine.home() + "/data/sandboxes"}.isEmpty(); }));
        VERIFY_SAYS(engine.run({"prune"}), "cordon: freed");
        QVERIFY(
            QDir{engine.home() + "/cache/images/tools"}.isEmpty(QDir::Dirs | QDir::NoDotAndDotDot));
    }

    void aDevContainersImageComesFromItsRegistry()
    {
        TestEngine engine;
        useOwnCache(engine);
        VERIFY_STATUS(makeOciImage(engine, "sh"), 0);
        const WebServer registry{{"registry.test"}, registryOf(engine)};
        const QByteArray address = "127.0.0.1:" + QByteArray::number(registry.port());
        writeFile(engine.path("user/.config/containers/registries.conf"),
                  "[[registry]]\nlocation = '" + address + "'\ninsecure = true\n");
        const QString file = engine.workspace(".devcontainer/devcontainer.json");

        writeFile(file, "{\"build\": {\"dockerfile\": \"Dockerfile\"}}");
        VERIFY_SAYS(engine.run({"image", "import"}), "Cordon builds no Dockerfile");
        writeFile(file,
                  "\xef\xbb\xbf// Ours.\r\n{\r\n \"name\": \"a, } /* b\", /* c */\r\n \"image\": \""
                      + address + "/team/dev:3\", // d\r\n \"forwardPorts\": [3000,],\r\n}\r\n");
        VERIFY_SAYS(engine.run({"image", "import"}), "imported dev-3");
        QVERIFY(registry.lines().contains("GET /v2/team/dev/manifests/3"));
        const Outcome ran =
            engine.run({"run", "--tier", quickTier(), "--policy",
                        engine.policy("image.base = 'dev-3'"), "--", "sh", "-c", "echo $FLAVOUR"});
        QVERIFY2(ran.out == "plain\n", ran.all());
    }

    void aRecipeRunsInASandboxOnceForEachContent()
    {
        const TestEngine engine;
        useOwnCache(engine);
        const WebServer tools{{"tools.test"}};
        writeFile(engine.workspace("version.txt"), "one\n");
        writeFile(engine.workspace(".cordon.toml"), recipeFetchingFrom(tools));
        const QStringList check{"run", "--", "sh", "-c", checkOfTheSystem};
        const Outcome untrusted = engine.run(check);
        VERIFY_SAYS(untrusted, "is not trusted");
        QCOMPARE(tools.connections(), 0);

        VERIFY_STATUS(engine.run({"policy", "trust"}), 0);
        const auto first = engine.start(check);
        const auto second = engine.start(check);
        for (const Outcome& ran : {finish(*first), finish(*second), engine.run(check)})
            QVERIFY2(ran.out == "ok\none\nno nano\nsealed\n", ran.all());
        QCOMPARE(tools.requests().size(), 1);
        QVERIFY(!QFileInfo::exists(engine.workspace("planted")));
        VERIFY_SAYS(engine.run({"run", "--tier", "container", "--", "true"}),
                    "need the microvm or the vm tier");

        writeFile(engine.workspace("version.txt"), "two\n");
        const Outcome changed = engine.run(check);
        QVERIFY2(changed.out.startsWith("ok\ntwo\n"), changed.all());
        VERIFY_SAYS(changed, "+ cp version.txt");
        QCOMPARE(recipesIn(engine), 2);
        VERIFY_SAYS(engine.run({"prune"}), "cordon: freed");
        QCOMPARE(recipesIn(engine), 1);
        QVERIFY(waitUntil([&] { return engine.list({"ls"}).isEmpty(); }));
    }

    void packagesGoToAptAndAFailedStepLeavesNoImage()
    {
        TestEngine engine;
        useOwnCache(engine);
        VERIFY_STATUS(
            makeOciImage(engine, "sh rm cat",
                         "echo 'echo $* >> /apt.log' > bin/apt-get; chmod +x bin/apt-get"),
            0);
        VERIFY_STATUS(engine.run({"image", "import", "../oci"}), 0);
        const QString recipe = "[image]\nbase = 'oci'\npackages = ['jq', 'LibPQ-dev']\n";
        const Outcome failed = engine.run(
            {"run", "--policy", engine.policy(recipe + "setup = ['exit 3']"), "--", "sh"});
        VERIFY_STATUS(failed, 125);
        VERIFY_SAYS(failed, "the project's recipe failed with status 3, at `exit 3`");
        QCOMPARE(recipesIn(engine), 0);
        QVERIFY(QFile::link("/etc/passwd", engine.workspace("list")));
        VERIFY_SAYS(engine.run({"run", "--policy", engine.policy(recipe + "inputs = ['list']"),
                                "--", "sh"}),
                    "leads out of the workspace");
        const Outcome ran =
            engine.run({"run", "--policy", engine.policy(recipe), "--", "cat", "/apt.log"});
        QVERIFY2(ran.out.contains("install") && ran.out.contains(" jq libpq-dev\n"), ran.all());
    }
};

QTEST_GUILESS_MAIN(ImagesTest)
#include "ImagesTest.moc"
