#include "engine/policy/Presets.h"
#include "engine/policy/Mirrors.h"
#include "tests/unit/policy/Home.h"

#include <QTest>

using namespace cordon;
using namespace cordon::test;

namespace {

std::string guestFile(const Home& home, const std::string& path)
{
    return home.load().traffic.mirrorFiles[path];
}

std::string npmsOwn()
{
    return parseTarget(defaultNpmRegistry()).host;
}

} // namespace

class PresetsTest final : public QObject {
    Q_OBJECT
private slots:
    void readingPassesAndWritingAsks_data()
    {
        QTest::addColumn<QString>("request");
        QTest::addColumn<bool>("passes");
        for (const char* request :
             {"GET NPM/@a%2fb", "HEAD registry.yarnpkg.com/a",
              "POST NPM/-/npm/v1/security/advisories/bulk",
              "POST NPM/-/npm/v1/security/audits/quick", "GET files.pythonhosted.org/a.whl",
              "OPTIONS index.crates.io/a", "GET sum.golang.org/latest",
              "POST github.com/a/b.git/git-upload-pack",
              "POST github.com/a/b.git/info/lfs/objects/batch",
              "POST gitlab.com/a/b/c.git/git-upload-pack", "POST api.anthropic.com/v1/messages"})
            QTest::newRow(request) << request << true;
        for (const char* request :
             {"PUT NPM/a", "POST NPM/-/npm/v1/tokens", "POST pypi.org/legacy/",
              "PUT crates.io/api/v1/crates/new", "POST github.com/a/b.git/git-receive-pack",
              "POST api.github.com/gists", "POST api.github.com/repos/a/b/statuses/git-upload-pack",
              "POST gitlab.com/api/v4/projects/1/repository/files/git-upload-pack",
              "POST gitlab.com/api/v4/projects/1/repository/files/a.git/git-upload-pack"})
            QTest::newRow(request) << request << false;
    }

    void readingPassesAndWritingAsks()
    {
        QFETCH(QString, request);
        QFETCH(bool, passes);
        request.replace("NPM", npmsOwn().c_str());
        Home home;
        home.sources.agentPresets = {"github", "gitlab", "anthropic"};
        QCOMPARE(home.request(request.toStdString()), passes ? Verdict::Allow : Verdict::Ask);
        QCOMPARE(decideRequest(home.load(), lineOf(request.toStdString())).onlyIfItWrites, !passes);
    }

    void everyPresetLoadsAndBindsOnlyOptionalKeys()
    {
        Home home;
        home.sources.agentPresets = presetNames();
        QCOMPARE(home.warnings(), "the preset apt: apt's sources name no HTTP mirror");
        std::map<std::string, std::string> bound;
        for (const SecretBinding& secret : home.load().traffic.secrets) {
            QVERIFY(secret.optional);
            for (const HostPattern& host : secret.hosts)
                bound[secret.name] += host.text();
        }
        QCOMPARE(bound["ANTHROPIC_API_KEY"], "api.anthropic.com:443");
        QCOMPARE(bound["OPENAI_API_KEY"], "api.openai.com:443");
        QCOMPARE(bound["GEMINI_API_KEY"], "generativelanguage.googleapis.com:443");
        QCOMPARE(bound["GITLAB_TOKEN"], "gitlab.com:443");
    }

    void aProfilesDefaultYieldsToAnyRule()
    {
        const Home home;
        QVERIFY(home.warnings().isEmpty() && home.load().traffic.mirrorFiles.empty());
        QCOMPARE(home.verdict("github.com"), Verdict::Ask);
        home.user("network.ask = ['*']");
        QCOMPARE(home.verdict("pypi.org"), Verdict::Ask);
        home.user("requests.allow = ['POST *']");
        QCOMPARE(home.request("POST pypi.org/x"), Verdict::Allow);
    }

    void followsNpm()
    {
        Home home;
        home.host("system/etc/npmrc",
                  "registry=https://system.test/\n@old:registry=https://old.test\n");
        home.host("user/.npmrc",
                  "\xef\xbb\xbfregistry = \"https://me:hunter2@JS.test:8443/npm/\" ; ours\r\n\r\n"
                  "//js.test/:_authToken=hunter2\r\n;@no:registry=https://"
                  "no.test\r\n@acme:registry=https://acme.test/\r\n");
        QCOMPARE(guestFile(home, "/etc/npmrc"),
                 "@acme:registry=https://acme.test/\n@old:registry=https://"
                 "old.test\nregistry=https://js.test:8443/npm/\n");
        QCOMPARE(home.request("GET acme.test/a"), Verdict::Allow);
        QCOMPARE(home.request("POST js.test:8443/npm/-/npm/v1/security/advisories/bulk"),
                 Verdict::Allow);
        QCOMPARE(home.request("PUT js.test:8443/npm/a"), Verdict::Ask);
        const std::string npm = npmsOwn();
        for (const char* other : {"system.test", "no.test", npm.c_str()})
            QCOMPARE(home.verdict(other), Verdict::Ask);
        const std::vector inside{*IpAddress::parse("10.0.0.1")};
        QVERIFY(!checkAddresses(home.load(), {"js.test", 8443}, inside, {}));
        QVERIFY(checkAddresses(home.load(), {"js.test", 22}, inside, {}));

        home.sources.variables->insert({"NPM_CONFIG_REGISTRY", "http://localhost:4873"});
        QVERIFY(guestFile(home, "/etc/npmrc")
                    .ends_with("\nregistry=http://mirror.host.internal:4873\n"));
        QCOMPARE(decide(home.load(), {"mirror.host.internal", 4873}).target.text(),
                 "localhost:4873");
        QCOMPARE(home.verdict("mirror.host.internal:4873"), Verdict::Allow);
        QCOMPARE(home.verdict("mirror.host.internal:4874"), Verdict::Ask);
    }

    void followsPipAndUv()
    {
        Home home;
        home.host("system/etc/pip.conf", "[global]\nindex-url = https://system.test/simple\n");
        home.host("user/.config/pip/pip.conf",
                  "[global]\r\nindex_url: http://py.test/simple\r\nextra-index-url =\r\n    "
                  "https://a.test/s\r\n\thttps://b.test/s\r\ntimeout = 5\r\n");
        QCOMPARE(guestFile(home, "/etc/pip.conf"),
                 "[global]\nextra-index-url = https://a.test/s https://b.test/s\nindex-url = "
                 "http://py.test/simple\ntrusted-host = py.test\n");
        QCOMPARE(home.verdict("py.test:80"), Verdict::Allow);

        home.host("user/.config/uv/uv.toml",
                  "[[index]]\nurl = 'https://file.test/s'\ndefault = true\n[[index]]\nname = "
                  "'torch'\nurl = 'https://t.test/s'\nexplicit = true\n");
        home.sources.variables->insert({"UV_DEFAULT_INDEX", "ours=https://uv.test/s"});
        QCOMPARE(guestFile(home, "/etc/uv/uv.toml"),
                 "[[index]]\ndefault = true\nname = 'ours'\nurl = "
                 "'https://uv.test/s'\n\n[[index]]\nexplicit = true\nname = 'torch'\nurl = "
                 "'https://t.test/s'\n");
        QCOMPARE(home.verdict("file.test"), Verdict::Ask);
    }

    void followsCargoAndGo()
    {
        const Home home;
        home.host("user/.cargo/config.toml",
                  "[source.crates-io]\nreplace-with = 'a'\n[source.a]\nreplace-with = "
                  "'b'\n[source.b]\nregistry = 'sparse+https://rs.test/index/'\n"
                  "[registries.ours]\nindex = 'https://git.test/index.git'\ntoken = 'hunter2'\n");
        QCOMPARE(guestFile(home, "/.cargo/config.toml"),
                 "[registries.ours]\nindex = "
                 "'https://git.test/index.git'\n\n[source.crates-io]\nreplace-with = "
                 "'mirror'\n\n[source.mirror]\nregistry = 'sparse+https://rs.test/index/'\n");
        QCOMPARE(home.request("POST git.test/index.git/git-upload-pack"), Verdict::Allow);
        home.host("user/.cargo/config.toml", "\n[source");
        QVERIFY(home.warnings().contains("config.toml:2 is not valid TOML"));

        home.host(
            "user/.config/go/env",
            "GOPROXY=https://me:hunter2@go.test/p|file:///x,other.test,direct\nGOPRIVATE=*.corp\n");
        QCOMPARE(home.load().traffic.mirrorVariables["GOPROXY"],
                 "https://go.test/p|https://other.test,direct");
        QCOMPARE(home.load().traffic.mirrorVariables["GOPRIVATE"], "*.corp");
        QCOMPARE(home.verdict("go.test"), Verdict::Allow);
    }

    void followsApt()
    {
        Home home;
        home.host(
            "system/etc/apt/sources.list",
            "# deb http://no.test bookworm main\ndeb-src http://no.test bookworm main\n"
            "deb [ arch=amd64 ] http://me:hunter2@sec.test/d bookworm-security main contrib # x\n"
            "deb [signed-by=/k.gpg] https://vendor.test bookworm main\n");
        home.host("system/etc/apt/mirrors/list",
                  "# mirrors\nhttps://deb.test/debian\tpriority:1\nhttps://spare.test/debian\n");
        home.host("system/etc/apt/sources.list.d/a.sources",
                  "Types: deb deb-src\r\nURIs: mirror+file:///etc/apt/mirrors/list\r\nSuites:\r\n "
                  "bookworm\r\nComponents: main\r\n\r\n"
                  "Enabled: no\r\nTypes: deb\r\nURIs: http://no.test\r\nSuites: "
                  "bookworm\r\nComponents: main\r\n");
        home.host("system/etc/apt/sources.list.d/b.list.save",
                  "deb http://no.test bookworm main\n");
        const std::string line = "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ";
        QCOMPARE(guestFile(home, "/etc/apt/sources.list"),
                 line + "http://sec.test/d trixie-security main\n" + line
                     + "https://deb.test/debian trixie main\n");
        QCOMPARE(home.verdict("spare.test"), Verdict::Allow);
        QCOMPARE(home.verdict("vendor.test"), Verdict::Ask);
        home.flag("presets = ['apt']");
        QCOMPARE(home.verdict("vendor.test"), Verdict::Allow);
        QCOMPARE(home.verdict("no.test:80"), Verdict::Ask);
    }

    void passesOnNoCredential_data()
    {
        QTest::addColumn<QByteArray>("url");
        for (const char* url : {"https://hunter2@m.test/", "https://me:hunter2@m.test/",
                                "https://me:a/hunter2@m.test/", "https://me:a@hunter2@m.test/",
                                "https://me:12/hunter2@m.test/", "https://m.test/?token=hunter2",
                                "https://m.test/hunter2Xq7Lm9Zt4Rb/acme/", "https://me:hunter2"})
            QTest::newRow(url) << QByteArray{url};
    }

    void passesOnNoCredential()
    {
        QFETCH(QByteArray, url);
        const std::string text = url.toStdString();
        const Home home;
        home.host("user/.npmrc", "registry=" + text);
        home.host("user/.pip/pip.conf", "[global]\nindex-url=" + text);
        home.host("user/.config/uv/uv.toml", "index-url = '" + text + '\'');
        home.host("user/.cargo/config", "registries.a.index = 'sparse+" + text + '\'');
        home.host("user/.config/go/env", "GOPROXY=" + text + "\nGOSUMDB=sum " + text);
        home.host("system/etc/apt/sources.list", "deb " + text + " bookworm main");
        QVERIFY(home.verdict("m.test") == Verdict::Allow
                || home.warnings().contains("is left out"));
        QVERIFY(savePolicy(home.load()).find("hunter2") == std::string::npos);
    }

    void theClientSendsNoCredential()
    {
        qputenv("npm_config_registry", "https://me:hunter2@m.test/@a");
        qputenv("npm_config__authToken", "hunter2");
        Variables variables = toolVariables();
        qunsetenv("npm_config_registry");
        qunsetenv("npm_config__authToken");
        QCOMPARE(variables["npm_config_registry"], "https://m.test/@a");
        QVERIFY(!variables.contains("npm_config__authToken"));
    }

    void noFileThatAGuestCanWriteNamesAMirror()
    {
        Home home;
        for (const char* name : {"shop/.npmrc", "shop/npmrc"})
            home.host(name, "registry=https://planted.test/");
        fs::create_symlink(home.root / "shop/npmrc",
                           makePrivateFolder(home.root / "user") / ".npmrc");
        QCOMPARE(home.verdict("planted.test"), Verdict::Ask);
        home.sources.workspace = makePrivateFolder(home.root / "other");
        QCOMPARE(home.verdict("planted.test"), Verdict::Allow);
    }
};

QTEST_APPLESS_MAIN(PresetsTest)
#include "PresetsTest.moc"
