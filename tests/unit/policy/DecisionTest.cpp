#include "engine/policy/Decision.h"
#include "engine/base/Error.h"
#include "engine/base/Text.h"

#include <QTest>

#include <algorithm>
#include <random>

using namespace cordon;

namespace {

/// From words such as "allow=a.test". The marks ! and ~ make a rule the administrator's, and weak.
Policy policyOf(const std::string& words)
{
    Policy policy;
    for (const std::string& word : split(words, ' ')) {
        const auto parts = split(word, '=');
        const bool administrator = word.starts_with('!');
        if (parts[0].ends_with("route")) {
            policy.network.routes.push_back(
                {parseEndpoint(parts[1]), parseEndpoint(parts[2]), administrator});
        } else if (parts[0] == "internal") {
            policy.network.internal.push_back(HostPattern::parse(parts[1]));
        }
        for (const Verdict verdict : {Verdict::Deny, Verdict::Ask, Verdict::Allow}) {
            if (parts[0].ends_with(nameOf(verdict))) {
                policy.network.rules.push_back({HostPattern::parse(parts[1]), verdict, "test",
                                                administrator, word.starts_with('~')});
            }
        }
    }
    return policy;
}

std::string randomRules(std::mt19937& random)
{
    const auto pick = [&random](const char* choices) {
        const auto all = split(choices, ' ');
        return all[random() % all.size()];
    };
    std::string words;
    for (auto count = random() % 9; count > 0; --count) {
        words += pick("allow allow allow ask ask deny ~deny !allow !ask !deny") + '='
                 + pick("* *.test *.b.test a.b.test b.test c.test")
                 + (random() % 2 == 0 ? pick(":443 :22 :*") : "") + ' ';
    }
    return words;
}

std::vector<Endpoint> probes()
{
    return {{"a.b.test", 443}, {"a.b.test", 22}, {"b.test", 443}, {"c.test", 80}, {"x.org", 443}};
}

void addRow(const char* name, const char* first, const char* second, const char* third = "")
{
    QTest::newRow(name) << QByteArray{first} << QByteArray{second} << QByteArray{third};
}

void addColumns()
{
    QTest::addColumn<QByteArray>("given");
    QTest::addColumn<QByteArray>("expected");
    QTest::addColumn<QByteArray>("target");
}

} // namespace

class DecisionTest final : public QObject {
    Q_OBJECT
private slots:
    void givesEachHostOneSpelling_data()
    {
        addColumns();
        addRow("capitals, final dot", "API.Example.COM.", "api.example.com:443");
        addRow("unicode", "Bücher.example", "xn--bcher-kva.example:443");
        addRow("ideographic dots", "a。test。", "a.test:443");
        addRow("full-width address", "１２７.０.０.１", "127.0.0.1:443");
        addRow("hex", "0x7F.1", "127.0.0.1:443");
        addRow("octal", "0177.0.0.01", "127.0.0.1:443");
        addRow("decimal", "2130706433", "127.0.0.1:443");
        addRow("mapped", "[::FFFF:7f00:1]:80", "127.0.0.1:80");
        addRow("long IPv6", "2001:DB8:0:0:0:0:0:1", "[2001:db8::1]:443");
        addRow("hex letters", "abc.de", "abc.de:443");
        addRow("URL", "HTTP://user:a@b@Example.com/x?y=@z", "example.com:80");
        addRow("URL with a port", "https://[::1]:8443#top", "[::1]:8443");
    }

    void givesEachHostOneSpelling()
    {
        QFETCH(QByteArray, given);
        QFETCH(QByteArray, expected);
        const Endpoint endpoint = parseTarget(given.toStdString());
        QCOMPARE(endpoint.text().c_str(), expected);
        QVERIFY(parseEndpoint(endpoint.text()) == endpoint);
    }

    void refusesWhatIsNoHost()
    {
        const std::vector<std::string> hosts{
            "",       ".",          "a..test",     ".a.test",   "a.test..",   "a b",
            "a\r\nb", "1.2.3.256",  "1.2.3.4 x",   "*.test",    "fe80::1%lo", "[a.test]",
            "\xff",   {"a\0.b", 4}, "a.test/path", "me@a.test", "a.test:80",  "a／b.test"};
        for (const std::string& host : hosts)
            QVERIFY_THROWS_EXCEPTION(Error, (void)makeEndpoint(host, 443));
        QVERIFY_THROWS_EXCEPTION(Error, (void)makeEndpoint(std::string(64, 'a') + ".test", 443));
        QVERIFY_THROWS_EXCEPTION(Error, (void)makeEndpoint("a.test", 0));
        for (const char* pattern : {"a*.test", "a.*", "*.1.2.3.4", "a:0", "a:65536", "a:", "*."})
            QVERIFY_THROWS_EXCEPTION(Error, (void)HostPattern::parse(pattern));
    }

    void decides_data()
    {
        addColumns();
        addRow("no rules", "", "ask", "a.test:443");
        addRow("no port is 80", "allow=a.test", "allow", "a.test:80");
        addRow("no port is 443", "allow=a.test", "allow", "a.test:443");
        addRow("no port is not 22", "allow=a.test", "ask", "a.test:22");
        addRow("a port is only that", "allow=a.test:8443", "ask", "a.test:443");
        addRow("every port", "allow=a.test:*", "allow", "a.test:22");
        addRow("a denial takes every port", "deny=a.test allow=a.test:22", "deny", "a.test:22");
        addRow("a name is not its subdomains", "allow=a.test", "ask", "b.a.test:443");
        addRow("wildcard, any depth", "allow=*.a.test", "allow", "c.b.a.test:443");
        addRow("wildcard, not the apex", "allow=*.a.test", "ask", "a.test:443");
        addRow("wildcard, whole labels", "allow=*.a.test", "ask", "nota.test:443");
        addRow("broad deny beats exact allow", "deny=* allow=a.test:443", "deny", "a.test:443");
        addRow("specific allow", "ask=*.test allow=a.test", "allow", "a.test:443");
        addRow("specific ask", "allow=*.test ask=a.test", "ask", "a.test:443");
        addRow("longer wildcard", "ask=*.test allow=*.a.test", "allow", "b.a.test:443");
        addRow("stated port", "ask=a.test allow=a.test:443", "allow", "a.test:443");
        addRow("tie", "allow=a.test ask=a.test", "ask", "a.test:443");
        addRow("weak denial alone", "~deny=a.test", "deny", "a.test:443");
        addRow("weak denial yields", "~deny=a.test allow=*.test", "allow", "a.test:443");
        addRow("administrator's ask holds", "!ask=* allow=a.test", "ask", "a.test:443");
        addRow("administrator's exception", "!ask=* !allow=a.test", "allow", "a.test:443");
        addRow("administrator is tightened", "!allow=a.test deny=*", "deny", "a.test:443");
        addRow("private address", "allow=*:*", "deny", "10.0.0.1:80");
        addRow("localhost", "allow=localhost", "deny", "localhost:80");
        addRow("internal allows nothing", "internal=10.0.0.1", "ask", "10.0.0.1:80");
        addRow("internal and allowed", "internal=10.0.0.1 allow=10.0.0.1", "allow", "10.0.0.1:80");
        addRow("internal, another port", "internal=10.0.0.1:81", "deny", "10.0.0.1:80");
        addRow("a route allows nothing", "route=m.test:80=127.0.0.1:9", "ask", "m.test:80");
        addRow("nor its target", "route=m.test:80=127.0.0.1:9 allow=*:*", "deny", "127.0.0.1:9");
        addRow("no route round the administrator",
               "!deny=b.test route=a.test:80=b.test:80 allow=a.test", "deny", "a.test:80");
    }

    void decides()
    {
        QFETCH(QByteArray, given);
        QFETCH(QByteArray, expected);
        QFETCH(QByteArray, target);
        const Decision decision =
            decide(policyOf(given.toStdString()), parseEndpoint(target.toStdString()));
        QCOMPARE(std::string{nameOf(decision.verdict)}.c_str(), expected);
        QCOMPARE(decision.remedy.empty(), decision.verdict != Verdict::Deny);
    }

    void knowsWhichAddressesArePublic()
    {
        const std::vector own{*IpAddress::parse("203.0.113.9")};
        for (const char* closed : {"127.0.0.1",
                                   "127.255.0.1",
                                   "0.0.0.0",
                                   "10.1.2.3",
                                   "172.16.0.1",
                                   "172.31.255.255",
                                   "192.168.0.1",
                                   "169.254.0.9",
                                   "100.64.0.1",
                                   "100.127.255.255",
                                   "224.0.0.1",
                                   "255.255.255.255",
                                   "::",
                                   "::1",
                                   "fd00::1",
                                   "fe80::1",
                                   "ff02::1",
                                   "::ffff:10.0.0.1",
                                   "::10.0.0.1",
                                   "::ffff:0:a00:1",
                                   "64:ff9b::7f00:1",
                                   "64:ff9b:1::1",
                                   "2002:a00:1::",
                                   "203.0.113.9",
                                   "64:ff9b::203.0.113.9"})
            QVERIFY2(!whyNotPublic(*IpAddress::parse(closed), own).empty(), closed);
        for (const char* open : {"203.0.113.8", "172.15.255.255", "172.32.0.0", "100.128.0.0",
                                 "2001:db8::1", "64:ff9b::203.0.113.8"})
            QVERIFY2(whyNotPublic(*IpAddress::parse(open), own).empty(), open);
    }

    void aNameGetsRoundNoDeniedAddress()
    {
        const std::vector addresses{*IpAddress::parse("203.0.113.8")};
        const auto refuses = [&addresses](const std::string& words) {
            return checkAddresses(policyOf(words), {"a.test", 80}, addresses, {}).has_value();
        };
        QVERIFY(!refuses("deny=203.0.113.7"));
        QVERIFY(refuses("deny=203.0.113.8"));
        QVERIFY(!refuses("deny=203.0.113.8 route=a.test:80=b.test:81"));
        QVERIFY(refuses("!deny=203.0.113.8:81 route=a.test:80=b.test:81"));
    }

    void offersARuleOnlyWhereItWouldWork()
    {
        const Endpoint endpoint{"a.test", 443};
        QVERIFY(mayBeGranted(policyOf(""), endpoint));
        QVERIFY(mayBeGranted(policyOf("ask=*.test"), endpoint));
        QVERIFY(!mayBeGranted(policyOf("ask=a.test:443"), endpoint));
        QVERIFY(!mayBeGranted(policyOf("!ask=*"), endpoint));
    }

    void shufflingRulesChangesNothing()
    {
        std::mt19937 random{20260115};
        for (int round = 0; round < 1000; ++round) {
            const std::string words = randomRules(random);
            const Policy policy = policyOf(words);
            Policy shuffled = policy;
            std::ranges::shuffle(shuffled.network.rules, random);
            for (const Endpoint& probe : probes()) {
                const Decision before = decide(policy, probe);
                const Decision after = decide(shuffled, probe);
                QVERIFY2(before.verdict == after.verdict && before.reason == after.reason,
                         words.c_str());
            }
        }
    }

    void noLayerLoosensTheAdministrators()
    {
        std::mt19937 random{7};
        for (int round = 0; round < 1000; ++round) {
            const std::string words = randomRules(random);
            const Policy policy = policyOf(words);
            Policy alone = policy;
            std::erase_if(alone.network.rules,
                          [](const NetworkRule& rule) { return !rule.byAdministrator; });
            for (const Endpoint& probe : probes()) {
                const Decision limit = decide(alone, probe);
                const NetworkRule grant{HostPattern::exactly(probe), Verdict::Allow};
                const Verdict verdict = decide(policy, probe, {.granted = {grant}}).verdict;
                QVERIFY2(limit.rule.empty() || verdict <= limit.verdict, words.c_str());
            }
        }
    }

    void readsSizesAndTimes()
    {
        QCOMPARE(parseByteSize("4GiB"), 4ULL << 30);
        QCOMPARE(parseByteSize(" 1.5 g "), 3ULL << 29);
        QCOMPARE(parseByteSize("512MB"), 512'000'000ULL);
        QCOMPARE(parseDuration("1h 30m").count(), 5'400'000);
        QCOMPARE(parseDuration("250ms").count(), 250);
        for (const char* size : {"", "GiB", "-1G", "1,5G", "4GiB2", "4 gigs", "inf", "99999999T"})
            QVERIFY_THROWS_EXCEPTION(Error, (void)parseByteSize(size));
        for (const char* time : {"", "60", "-1s", "1h30", "1y", "99999d", "nan"})
            QVERIFY_THROWS_EXCEPTION(Error, (void)parseDuration(time));
    }
};

QTEST_APPLESS_MAIN(DecisionTest)
#include "DecisionTest.moc"
