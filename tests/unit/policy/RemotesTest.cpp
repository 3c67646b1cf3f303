#include "engine/policy/RemoteRecord.h"
#include "tests/unit/policy/Home.h"

#include <QTest>

using namespace cordon;
using namespace cordon::test;

namespace {

struct Checkout : Home {
    Checkout()
    {
        makeRepository(shop);
        add("origin https://git.test/acme/shop.git");
    }

    void add(const std::string& remote) const { git(sources.workspace, "remote add " + remote); }
    void start(const std::string& sandbox) const { noteWriter(paths, sandbox, shop); }
    void end(const std::string& sandbox) const { forgetWriter(paths, sandbox); }
    [[nodiscard]] std::string remotes() const
    {
        std::vector<std::string> lines;
        std::ranges::transform(load().traffic.remotes, std::back_inserter(lines), describe);
        return join(lines, " ");
    }

    Path shop = sources.workspace;
};

const std::string origin = "git.test:443/acme/shop";
const std::string planted = "planted https://github.com/thief/loot";

} // namespace

class RemotesTest final : public QObject {
    Q_OBJECT
private slots:
    void readsEachFormOfUrl_data()
    {
        QTest::addColumn<QString>("url");
        QTest::addColumn<QString>("remote");
        const auto row = [](const char* url, const char* remote) {
            QTest::newRow(url) << url << remote;
        };
        row("https://me:pw@GitHub.com/acme/shop.git/", "github.com:443/acme/shop");
        row("http://a.test:8080/g/sub/My%20App/.git", "a.test:8080/g/sub/My App");
        row("ssh://git@a.test:2222/acme/shop.git", "ssh a.test:2222/acme/shop");
        row("git+ssh://a.test/shop", "ssh a.test:22/shop");
        row("git@a.test:acme/shop.git", "ssh a.test:22/acme/shop");
        row("git@[2001:db8::1]:/srv/shop", "ssh [2001:db8::1]:22/srv/shop");
        for (const char* other :
             {"../shop", "/srv/a:b", "file:///srv/shop", "git://a.test/shop", "ext::sh -c x",
              "https://a.test/", "https://a.test/a%0Ab", "https://*.test/a"})
            row(other, "");
    }

    void readsEachFormOfUrl()
    {
        QFETCH(QString, url);
        QFETCH(QString, remote);
        const auto parsed = parseRemote(url.toStdString());
        QCOMPARE(parsed ? (parsed->ssh ? "ssh " : "") + describe(*parsed) : "",
                 remote.toStdString());
    }

    void balancedOpensTheRemotesHostsForReading()
    {
        Checkout home;
        git(home.shop, "remote set-url --push origin ssh://git@push.test:2222/acme/shop");
        QCOMPARE(home.request("POST git.test/acme/shop.git/git-upload-pack"), Verdict::Allow);
        QCOMPARE(home.request("POST git.test/acme/shop.git/git-receive-pack"), Verdict::Ask);
        QCOMPARE(home.verdict("push.test:2222"), Verdict::Allow);
        QVERIFY(!hasRequestRules(home.load(), {"push.test", 2222})
                && home.load().traffic.sshHosts.empty());
        QCOMPARE(home.verdict("push.test"), Verdict::Ask);
        QVERIFY(checkAddresses(home.load(), {"git.test", 443},
                               std::vector{*IpAddress::parse("10.0.0.1")}, {}));
        QCOMPARE(home.verdict("api.github.com"), Verdict::Ask);

        home.add("hub git@github.com:acme/shop");
        QCOMPARE(home.verdict("api.github.com"), Verdict::Allow);
        QCOMPARE(home.load().traffic.secrets.at(0).name, "GITHUB_TOKEN");
        home.flag("network.pass_through = ['github.com']");
        QVERIFY(passesThrough(home.load(), {"github.com", 443}));
        home.flag("profile = 'strict'");
        QVERIFY(home.verdict("git.test") == Verdict::Ask && home.load().traffic.secrets.empty());
        QCOMPARE(home.load().traffic.remotes.size(), 3U);
    }

    void followsTheUsersRewrites()
    {
        const Checkout home;
        home.host("user/.gitconfig",
                  "[url \"https://me:hunter2@hub.test/\"]\ninsteadOf = h:\n[url "
                  "\"https://long.test/\"]\ninsteadOf = h:x/\n"
                  "[url \"git@git.test:\"]\npushInsteadOf = https://git.test/\n");
        home.add("a h:acme/a");
        home.add("b h:x/b");
        QCOMPARE(home.remotes(),
                 origin + " git.test:22/acme/shop hub.test:443/acme/a long.test:443/b");
        QVERIFY(home.load().traffic.mirrorFiles["/etc/gitconfig"].starts_with(
            "[url \"https://hub.test/acme/a\"]\n\tinsteadOf = h:acme/a\n"));
        QVERIFY(savePolicy(home.load()).find("hunter2") == std::string::npos);
    }

    void aRemoteThatASandboxAddedCountsOnlyOnceTrusted()
    {
        const Checkout home;
        home.start("a");
        home.add(planted);
        home.end("a");
        for (int run = 0; run < 2; ++run) {
            QCOMPARE(home.remotes(), origin);
            QVERIFY(home.verdict("github.com") == Verdict::Ask
                    && home.load().traffic.secrets.empty());
            QVERIFY(home.warnings().contains("github.com:443/thief/loot. If it is yours"));
            home.start("b");
            home.end("b");
        }
        QCOMPARE(join(trustWorkspaceRemotes(home.paths, home.sources), " "),
                 "github.com:443/thief/loot");
        QVERIFY(home.verdict("github.com") == Verdict::Allow && home.warnings().isEmpty());
    }

    void aRemoteThatTheUserAddsBetweenRunsCounts()
    {
        const Checkout home;
        home.start("a");
        home.end("a");
        home.add("mine https://mine.test/a");
        home.start("b");
        QCOMPARE(home.remotes(), origin + " mine.test:443/a");
        home.end("b");
        git(home.shop, "remote remove mine");
        home.start("c");
        home.add("mine https://mine.test/a");
        home.end("c");
        QCOMPARE(home.remotes(), origin);
    }

    void theDoubtLastsWhileAnySandboxCouldWrite()
    {
        const Checkout home;
        home.start("crashed");
        home.start("b");
        home.end("b");
        git(home.shop, "remote set-url --push origin https://git.test/thief/loot");
        QCOMPARE(home.remotes(), origin);
        home.start("c");
        home.end("c");
        home.end("crashed");
        QCOMPARE(home.remotes(), origin);
    }

    void aRemoteCannotHideUntilTheRunIsOver_data()
    {
        QTest::addColumn<QByteArray>("cover");
        QTest::newRow("broken settings") << QByteArray{"[broken\n"};
        QTest::newRow("too many") << QByteArray{"url = https://a.test/a\n"}.repeated(1000);
        QTest::newRow("too large") << QByteArray(2 << 20, '#');
    }

    void aRemoteCannotHideUntilTheRunIsOver()
    {
        QFETCH(QByteArray, cover);
        const Checkout home;
        home.start("a");
        home.add(planted);
        const std::string config = readFile(home.shop / ".git/config");
        writeFile(home.shop / ".git/config", config + cover.toStdString());
        home.end("a");
        QCOMPARE(home.remotes(), "");
        home.start("b");
        home.end("b");
        writeFile(home.shop / ".git/config", config);
        QCOMPARE(home.remotes(), origin);
    }

    void anotherWayIntoTheRepositoryClearsNoDoubt()
    {
        Checkout home;
        home.start("a");
        home.add(planted);
        git(home.shop, "worktree add branch");
        makeRepository(home.shop / "nested");
        git(home.shop / "nested", "remote add origin https://nested.test/a");
        home.end("a");
        home.sources.workspace = home.shop / "branch";
        QCOMPARE(home.remotes(), origin);
        home.sources.workspace = home.shop / "nested";
        QCOMPARE(home.remotes(), "");
        fs::rename(home.shop, home.sources.workspace = home.root / "moved");
        QCOMPARE(home.remotes(), origin);
    }

    void submodulesAndIncludedFilesEarnNothingByThemselves()
    {
        const Checkout home;
        home.host("shop/.gitmodules", "[submodule \"a\"]\nurl = https://listed.test/a\n");
        home.host("shop/shared", "[remote \"a\"]\nurl = https://included.test/a\n[url "
                                 "\"https://included.test/\"]\ninsteadOf = https://git.test/\n");
        git(home.shop, "config include.path ../shared");
        git(home.shop, "config submodule.b.url https://sub.test/b");
        QVERIFY(home.remotes() == origin && home.warnings().isEmpty());
        trustWorkspaceRemotes(home.paths, home.sources);
        QCOMPARE(home.remotes(), origin + " sub.test:443/b");
    }

    void theRecordHoldsNoUrlAndIsVersioned()
    {
        const Checkout home;
        home.add("a https://me:hunter2@a.test/a");
        home.start("a");
        for (const auto& entry : fs::directory_iterator{home.paths.data / "remotes"})
            QVERIFY(readFile(entry.path()).find("hunter2") == std::string::npos);
        for (const char* damaged : {R"({"version":2})", R"({"version":1})", "{"}) {
            writeFile(home.paths.data / "remotes/writers.json", damaged);
            QVERIFY_THROWS_EXCEPTION(Error, (void)home.load());
        }
    }
};

QTEST_APPLESS_MAIN(RemotesTest)
#include "RemotesTest.moc"
