#include "engine/policy/Layer.h"
#include "tests/unit/policy/Home.h"

#include <QTest>

#include <random>

using namespace cordon;
using namespace cordon::test;

class TrafficDecisionTest final : public QObject {
    Q_OBJECT
private slots:
    void refusesAPathThatServersReadDifferently_data()
    {
        QTest::addColumn<QString>("target");
        for (const char* target : {"/a/../b", "/a%2f.%2fb", "/%2e%2E/b", "/a%2f..%2fb", "/a/..;x/b",
                                   "/a\\b", "/a%5cb", "/a%00", "/a%0d%0a", "/a#b"})
            QTest::newRow(target) << target;
    }

    void refusesAPathThatServersReadDifferently()
    {
        QFETCH(QString, target);
        QVERIFY_THROWS_EXCEPTION(
            Error, (void)RequestLine::read({"a.test", 443}, "GET", target.toStdString()));
    }

    void readsAPathOnce()
    {
        const RequestLine line = lineOf("get a.test//@a%2Fb/./%zz/..a%252F/?k=../x");
        QCOMPARE(join(line.parts, " "), "@a/b %zz ..a%2F");
        QVERIFY(line.onlyReads() && line.query == "k=../x");
        QCOMPARE(line.place(), "a.test:443//@a%2Fb/./%zz/..a%252F/");
    }

    void whatRestrictsIsReadWideAndWhatAllowsNarrow_data()
    {
        QTest::addColumn<QString>("pattern");
        QTest::addColumn<QString>("request");
        QTest::addColumn<bool>("narrow");
        QTest::addColumn<bool>("wide");
        const auto row = [](const char* pattern, const char* request, bool narrow, bool wide) {
            QTest::addRow("%s, %s", pattern, request) << pattern << request << narrow << wide;
        };
        row("a.test", "PUT a.test:8443/x/y", true, true);
        row("a.test/", "GET a.test/x", false, false);
        row("a.test:80", "GET a.test/", false, false);
        row("* *.test/v1/*", "GET a.test/v1/x?y", true, true);
        row("a.test/v1/*", "GET a.test/v1/x/y", false, false);
        row("a.test/v1/**", "GET a.test/v1", true, true);
        row("a.test/v1/**", "GET a.test/v10", false, false);
        row("a.test/**/x/?.js", "GET a.test/x/x/y/x/a.js", true, true);
        row("GET,PUT a.test", "POST a.test/", false, false);
        row("GET a.test", "HEAD a.test/", false, true);
        row("a.test/admin", "GET a.test//%61dmin/", true, true);
        row("a.test/admin", "GET a.test/ADMIN", false, true);
        row("a.test/admin/x", "GET a.test/admin%2fx", false, true);
        row("a.test/admin/x", "GET a.test/admin;a=b/;c/x", false, true);
        row("a.test/p/*/merge", "GET a.test/p/a%2Fb/merge", true, true);
    }

    void whatRestrictsIsReadWideAndWhatAllowsNarrow()
    {
        QFETCH(QString, pattern);
        QFETCH(QString, request);
        QFETCH(bool, narrow);
        QFETCH(bool, wide);
        const RequestPattern parsed = RequestPattern::parse(pattern.toStdString());
        QCOMPARE(parsed.covers(lineOf(request.toStdString()), RequestPattern::Reading::Narrow),
                 narrow);
        QCOMPARE(parsed.covers(lineOf(request.toStdString()), RequestPattern::Reading::Wide), wide);
    }

    void aPatternsTextReadsBackForAnyBytes()
    {
        std::mt19937 random{5};
        const std::string_view letters = "ab/%2F #=?*\"'\x7f\xff\xc3";
        for (int round = 0; round < 2000; ++round) {
            RequestPattern pattern{{"GET"}, HostPattern::parse("[::1]:8"), {"", ""}};
            for (std::string& part : pattern.parts) {
                for (auto count = 1 + random() % 5; count > 0; --count)
                    part += letters[random() % letters.size()];
            }
            const std::string text = pattern.text();
            QCOMPARE(RequestPattern::parse(text).parts, pattern.parts);
            QVERIFY(validUtf8(text) == text && text.find('"') == std::string::npos);
        }
    }

    void theOrderOfRulesNeverMatters()
    {
        Policy policy{.traffic =
                          parseLayer("[requests]\n"
                                     "allow = ['GET a.test', 'POST a.test/v1/items', "
                                     "'a.test/v1/admin/open', 'PUT a.test/tie']\n"
                                     "ask = ['a.test', 'POST a.test/v1/**', 'PUT a.test/tie']\n"
                                     "deny = ['*.test/v1/admin/**']",
                                     "p")
                              .traffic};
        policy.traffic.requests.push_back(
            {RequestPattern::parse("GET a.test/weak/x"), Verdict::Deny, "preset", false, true});
        std::mt19937 random{3};
        for (int round = 0; round < 50; ++round) {
            std::ranges::shuffle(policy.traffic.requests, random);
            std::vector<std::string> verdicts;
            for (const char* request : {"GET a.test/x", "PUT a.test/x", "POST a.test/v1/items",
                                        "POST a.test/v1/Items", "GET a.test/v1/admin/open",
                                        "PUT a.test/tie", "GET a.test/weak/x", "PUT b.example/"})
                verdicts.emplace_back(nameOf(decideRequest(policy, lineOf(request)).verdict));
            QCOMPARE(join(verdicts, " "), "allow ask allow ask deny ask allow allow");
        }
    }

    void aDenialWinsAndThenTheLongestName()
    {
        const auto rules = parseLayer("[mcp]\nallow = ['a/*', 'a/get_*_now', 'a/drop_one', "
                                      "'b/x']\nask = ['a/get_*', 'b/x']\ndeny = ['*/drop*']",
                                      "p")
                               .traffic.tools;
        const auto verdict = [&rules](const char* tool) {
            const NamedRule* rule = decideAmong(rules, [tool](const NamedRule& each) {
                return matchesWildcards(each.pattern, tool);
            });
            return rule != nullptr ? std::string{nameOf(rule->verdict)} : "none";
        };
        QCOMPARE(join({verdict("a/x"), verdict("a/get_x"), verdict("a/get_x_now"),
                       verdict("a/drop_one"), verdict("b/x"), verdict("c/x")},
                      " "),
                 "allow ask allow deny ask none");
    }

    void manyStarsEndOnAHostilePath()
    {
        QVERIFY(!matchesWildcards("*a*a*a*a*a*a*a*a*a*b", std::string(20'000, 'a')));
        const RequestLine line =
            lineOf("GET a.test/" + join(std::vector<std::string>(5000, "a"), "/"));
        QVERIFY(!RequestPattern::parse("a.test/**/a/**/a/**/a/**/a/**/b")
                     .covers(line, RequestPattern::Reading::Wide));
    }
};

QTEST_APPLESS_MAIN(TrafficDecisionTest)
#include "TrafficDecisionTest.moc"
