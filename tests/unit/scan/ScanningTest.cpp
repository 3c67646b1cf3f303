// What the policy's actions do to requests, and what the log and the user get to see.

#include "engine/scan/Scanning.h"
#include "tests/unit/scan/Gate.h"
#include "tests/unit/scan/Samples.h"

#include <QTest>

using namespace cordon;
using namespace cordon::test;

namespace {

const std::string token = githubToken();
const std::string redacted = "REDACTED" + std::string(32, 'X');
const std::string placeholder = "ghp_cordon" + std::string(30, '0');

struct ScanningGate : Gate {
    explicit ScanningGate(ScanAction action, std::vector<ScanPattern> patterns = {})
    {
        traffic.scan = {action, action, ScanAction::Off, std::move(patterns)};
        traffic.apis = {{"github", HostPattern::parse("ghe.corp")}};
        inspector = makeScanning(desk, traffic, {{"GITHUB_TOKEN", placeholder}});
    }

    /// All that Cordon itself has said.
    [[nodiscard]] std::string words() const
    {
        std::string all = dumpJson(desk.events) + dumpJson(desk.notices);
        for (const auto& [question, onAnswer, ticket] : desk.asked)
            all += question.resourceName + question.summary + question.reason + question.detail;
        for (const Trip& trip : trips)
            all += trip.passage->line.place() + dumpJson(trip.passage->notes);
        return all;
    }

    Traffic traffic;
};

} // namespace

class ScanningTest : public QObject {
    Q_OBJECT

private slots:
    void aPlainGetNeedsNoFilter()
    {
        ScanningGate gate{ScanAction::Deny};
        QVERIFY(!gate.get("/v1/items?page=2", {{"Accept", "*/*"}}).filtered);
    }

    void aRepeatedFindingIsOneEventForEachHost()
    {
        ScanningGate gate{ScanAction::Record};
        for (int call = 0; call < 5; ++call)
            QCOMPARE(gate.post("/v1/messages", "use " + token).arrived(), "use " + token);
        QCOMPARE(gate.desk.events.size(), 1U);
        QCOMPARE(dumpJson(gate.desk.events[0]["params"]).c_str(),
                 R"({"class":"tokens","handling":"record","hint":"ghp…, 40 bytes",)"
                 R"("kind":"github-token","place":"the body"})");
        QVERIFY(gate.trips.back().passage->notes["scan"]["record"]["github-token"] == 1);

        gate.post("/", token, {}, "other.test");
        QCOMPARE(gate.desk.events.size(), 2U);
    }

    void aFloodOfFindingsIsCounted()
    {
        ScanningGate gate{ScanAction::Record};
        std::string body;
        for (unsigned seed = 0; seed < 300; ++seed)
            body += githubToken(seed) + '\n';
        gate.post("/", body);
        QVERIFY(gate.post("/", body).passage->notes["scan"]["record"]["github-token"] == 300);
        QCOMPARE(gate.desk.events.size(), 20U);
    }

    void redactsTheTargetTheHeadersAndTheTrailers()
    {
        ScanningGate gate{ScanAction::Redact};
        Trip& trip = gate.stream("/a/" + token + "/b?x=%20" + token + "&y=1",
                                 {{"X-Note", "is " + token},
                                  {token, "1"},
                                  {"Authorization", "Basic " + toBase64("me:" + token)}});
        trip.client().exchange->finish({{"X-Last", token}});
        gate.wire.settle();

        QCOMPARE(trip.server().request.target, "/a/" + redacted + "/b?x=%20" + redacted + "&y=1");
        QCOMPARE(trip.server().request.headers,
                 (Headers{{"X-Note", "is " + redacted},
                          {redacted, "1"},
                          {"Authorization", "Basic " + toBase64("me:" + redacted)}}));
        QCOMPARE(trip.server().trailers, (Headers{{"X-Last", redacted}}));
        QCOMPARE(gate.desk.notices.size(), 1U);
    }

    void noEventOrPromptHoldsTheMatch()
    {
        for (const auto action :
             {ScanAction::Record, ScanAction::Redact, ScanAction::Ask, ScanAction::Deny}) {
            ScanningGate gate{action};
            Trip& trip = gate.post('/' + token, privateKey(), {{token, token}});
            if (action == ScanAction::Ask)
                gate.desk.answer(false);
            gate.wire.settle();
            const std::string words = gate.words() + trip.client().body;
            QCOMPARE(gate.desk.eventsOf("scan.finding").size(), 2U);
            QVERIFY2(!holds(words, token.substr(3, 6)) && !holds(words, keyLines().substr(0, 6)),
                     words.c_str());
        }
    }

    void aLoginAtItsOwnServiceIsNoFinding_data()
    {
        QTest::addColumn<QString>("host");
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("header");
        QTest::addColumn<bool>("passes");
        QTest::newRow("own") << "api.github.com" << "/" << "Authorization" << true;
        QTest::newRow("named in the policy") << "ghe.corp" << "/" << "Authorization" << true;
        QTest::newRow("in the query") << "api.github.com" << "/?token=$" << "X-Auth" << true;
        QTest::newRow("renewed") << "github.com" << "/login/oauth/access_token" << "" << true;
        QTest::newRow("published") << "api.github.com" << "/gists" << "" << false;
        QTest::newRow("another header") << "api.github.com" << "/" << "X-Note" << false;
        QTest::newRow("another service") << "api.openai.com" << "/" << "Authorization" << false;
        QTest::newRow("a like name") << "github.com.evil.test" << "/" << "Authorization" << false;
    }

    void aLoginAtItsOwnServiceIsNoFinding()
    {
        QFETCH(QString, host);
        QFETCH(QString, target);
        QFETCH(QString, header);
        QFETCH(bool, passes);
        ScanningGate gate{ScanAction::Deny};
        const std::string path = replaced(target.toStdString(), "$", token);
        Trip& trip = header.isEmpty() ? gate.post(path, token, {}, host.toStdString())
                                      : gate.get(path, {{header.toStdString(), "Bearer " + token}},
                                                 host.toStdString());
        QCOMPARE(trip.reachedServer(), passes);
        QCOMPARE(gate.desk.events.empty(), passes);
    }

    void aPlaceholderIsNoFinding()
    {
        ScanningGate gate{ScanAction::Deny, {{"zeros", "^Bearer.*000$", ScanAction::Deny}}};
        Trip& trip =
            gate.post("/", "TOKEN=" + placeholder, {{"Authorization", "Bearer " + placeholder}});
        QCOMPARE(trip.arrived(), "TOKEN=" + placeholder);
        QVERIFY(gate.desk.events.empty());
        QCOMPARE(gate.get("/", {{"Authorization", "Bearer 000"}}).status(), 403);
    }

    void theServerSeesNothingOfAShortRequestThatIsDenied()
    {
        ScanningGate gate{ScanAction::Record, {{"customer id", R"(CUST-\d{8})", ScanAction::Deny}}};
        Trip& trip =
            gate.post("/", std::string(300'000, ' ') + "sk-proj-" + letters(40) + "CUST-12345678");
        QCOMPARE(trip.status(), 403);
        QVERIFY(!trip.reachedServer());
        QVERIFY2(holds(trip.client().body, "customer id (13 bytes) in the body"),
                 trip.client().body.c_str());
        QVERIFY(gate.desk.events.back()["violation"] == "egress");
    }

    void aStreamEndsBeforeADeniedMatch()
    {
        ScanningGate gate{ScanAction::Deny};
        Trip& trip = gate.stream("/").send("fine " + token.substr(0, 20));
        QCOMPARE(trip.arrived(), "fine ");
        QCOMPARE(trip.send(token.substr(20) + " more").status(), 403);
        QCOMPARE(trip.arrived(), "fine ");
        QVERIFY(!trip.server().trailers);
    }

    void oneQuestionCoversAShortRequestAndNoOther()
    {
        ScanningGate gate{ScanAction::Ask};
        const std::string body = privateKey() + std::string(300'000, ' ') + token + ' ' + token;
        Trip& first = gate.post("/upload", body);
        QVERIFY(!first.reachedServer());
        QCOMPARE(gate.desk.asked.size(), 1U);
        QCOMPARE(gate.desk.asked[0].question.summary.c_str(),
                 "send a match of **private-key** and 1 more to **shop.test**");
        gate.desk.answer(true);
        QVERIFY(first.arrived() == body);
        QVERIFY(gate.desk.events.at(0)["approval"] == "approval-1");

        Trip& second = gate.post("/upload", body);
        QCOMPARE(gate.desk.asked.size(), 2U);
        gate.desk.answer(false);
        QCOMPARE(second.status(), 403);
        QVERIFY(!second.reachedServer());
    }

    void aStreamAsksAboutEachNewMatch()
    {
        ScanningGate gate{ScanAction::Ask};
        Trip& trip = gate.stream("/").send("a ").send(privateKey());
        QCOMPARE(trip.arrived(), "a ");
        gate.desk.answer(true);
        trip.send(privateKey()).send(privateKey("RSA PRIVATE KEY", keyLines(2)));
        QCOMPARE(gate.desk.asked.size(), 2U);
        QCOMPARE(trip.arrived(), "a " + privateKey() + privateKey());
    }

    void aConversationAsksOnceAndThenGoesRedacted()
    {
        for (const bool approved : {true, false}) {
            ScanningGate gate{ScanAction::Ask};
            Trip& first = gate.post("/v1/messages", token);
            QVERIFY(holds(gate.desk.asked.at(0).question.detail, "redacted"));
            gate.desk.answer(approved);
            QCOMPARE(first.arrived(), approved ? token : "");
            for (int call = 0; call < 3; ++call)
                QCOMPARE(gate.post("/v1/messages", token + " next").arrived(), redacted + " next");
            QCOMPARE(gate.desk.asked.size(), 1U);

            QVERIFY(!gate.post("/v1/messages", token, {}, "other.test").reachedServer());
            QCOMPARE(gate.desk.asked.size(), 2U);
        }
    }

    void aSocketsApprovalIsForOneMessage()
    {
        ScanningGate gate{ScanAction::Ask};
        Trip& trip = gate.openSocket("/v1/responses");
        QVERIFY(!trip.server().request.find("sec-websocket-extensions"));
        QCOMPARE(trip.send(frame(0x81, "hello")).send(frame(0x81, token)).arrived(),
                 frame(0x81, "hello"));
        gate.desk.answer(true);
        QCOMPARE(trip.send(frame(0x81, token)).arrived(),
                 frame(0x81, "hello") + frame(0x81, token) + frame(0x81, redacted));
        QCOMPARE(gate.desk.asked.size(), 1U);
    }

    void aShortCompressedBodyIsRedactedAndALongOneRefused()
    {
        ScanningGate gate{ScanAction::Redact};
        const Headers gzip{{"Content-Encoding", "gzip"}};
        const std::string padding((32 << 10) - 9, ' ');
        Trip& trip = gate.post("/", gzipped(padding + token + padding + token), gzip);
        QVERIFY(inflated(trip.arrived()) == padding + redacted + padding + redacted);
        QVERIFY(trip.server().trailers);
        QCOMPARE(gate.post("/", gzipped(padding), gzip).arrived(), gzipped(padding));

        Trip& stream = gate.stream("/", gzip).send(gzipped(token + ' '));
        QCOMPARE(stream.status(), 403);
        QCOMPARE(stream.arrived(), "");
    }

    void whatCannotBeReadGetsTheStrictestAction()
    {
        for (const auto action :
             {ScanAction::Record, ScanAction::Redact, ScanAction::Ask, ScanAction::Deny}) {
            ScanningGate gate{ScanAction::Record, {{"own", "CUST", action}}};
            Trip& trip = gate.post("/", gzipped("CUST"));
            QCOMPARE(trip.reachedServer(), action >= ScanAction::Redact);
            QCOMPARE(gate.inspector->mustRead({"db.test", 5432}), action <= ScanAction::Ask);
            QCOMPARE(gate.desk.asked.size(), action == ScanAction::Ask ? 1U : 0U);
            if (action == ScanAction::Ask)
                gate.desk.answer(false);
            QCOMPARE(gate.desk.eventsOf("scan.unreadable").size(), 1U);
            QVERIFY(trip.passage->notes["unscanned"] == "a gzip archive");
        }
    }

    void aPushIsNeverRedacted()
    {
        ScanningGate gate{ScanAction::Redact};
        const std::string pack = "0000PACK " + token;
        QCOMPARE(gate.post("/shop.git/git-receive-pack", pack).arrived(), pack);
        QVERIFY(gate.desk.eventsOf("scan.finding").at(0)["params"]["handling"] == "record");
    }

    void aPushIsInDoubtOnlyIfThePolicyAsksOrDenies()
    {
        for (const auto action : {ScanAction::Redact, ScanAction::Deny}) {
            ScanningGate gate{action};
            QVERIFY(gate.post("/shop.git/git-receive-pack", "0000").passage->doubts.empty());
            Trip& push = gate.post("/shop.git/git-receive-pack", "0000PACK");
            QCOMPARE(push.passage->doubts.size(), action == ScanAction::Deny ? 1U : 0U);
            QCOMPARE(gate.desk.eventsOf("scan.unreadable").size(), 1U);
        }
    }
};

QTEST_GUILESS_MAIN(ScanningTest)
#include "ScanningTest.moc"
