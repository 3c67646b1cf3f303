// The limits on what a guest sends.

#include "engine/actions/GitPush.h"
#include "engine/actions/GraphQl.h"
#include "engine/actions/McpMessages.h"
#include "engine/actions/PushReview.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/crypto/Sha256.h"
#include "engine/guest/StandIns.h"
#include "engine/inspect/OtherMethods.h"
#include "engine/network/Acquaintance.h"
#include "engine/placeholders/GraphQlScope.h"
#include "engine/policy/Remotes.h"
#include "engine/scan/Scanner.h"
#include "engine/ssh/GitRequest.h"
#include "engine/tls/HelloReader.h"
#include "tests/unit/developer/Folder.h"
#include "tests/unit/limits/Edge.h"

#include <QTemporaryDir>

using namespace cordon;
using namespace cordon::test;
using namespace std::string_literals;

namespace {

std::string pkt(const std::string& line)
{
    return QString::asprintf("%04zx", line.size() + 4).toStdString() + line;
}

std::string creation(const std::string& rest)
{
    return pkt(std::string(40, '0') + ' ' + std::string(40, '1') + ' ' + rest);
}

void readPush(const std::string& bytes)
{
    PushReader reader;
    reader.feed(bytes);
}

bool isGitRequest(const std::string& user, const std::string& path)
{
    return GitRequest::parse("\0"s + user + "@git.test\0git-upload-pack '"s + path + '\'')
        .has_value();
}

/// A line of commits, of which the server has the first. Each ref moves from there to the last.
struct PushedLine {
    std::size_t commits = 2;
    std::size_t refs = 1;
    std::size_t lastMessageBytes = 0;
    bool lastIsOnDisk = false;
};

bool isChecked(const PushedLine& line)
{
    const Folder repository;
    Push push;
    std::vector<std::string> ids;
    while (ids.size() < line.commits) {
        const bool isLast = ids.size() + 1 == line.commits;
        const std::string text = "tree " + std::string(64, '1') + '\n'
                                 + (ids.empty() ? "" : "parent " + ids.back() + '\n') + '\n'
                                 + std::string(isLast ? line.lastMessageBytes : 0, 'x');
        const std::string object = "commit " + std::to_string(text.size()) + '\0' + text;
        const std::string& id = ids.emplace_back(toHex(sha256(object)));
        if (isLast && line.lastIsOnDisk)
            repository.write("objects/" + id.substr(0, 2) + '/' + id.substr(2),
                             qCompress(QByteArray::fromStdString(object)).mid(4).toStdString());
        else
            push.packStart.push_back({.type = GitType::Commit, .content = text});
    }
    push.updates.assign(line.refs, {ids.front(), ids.back(), "refs/heads/main"});
    const Action action = reviewPush(push, {"git.test", 443}, "acme/shop", {}, {{repository.path}});
    return action.question.summary.find("could not check") == std::string::npos;
}

} // namespace

class TrafficLimitsTest final : public QObject {
    Q_OBJECT
private slots:
    void hostNamesAreBounded()
    {
        const auto label = [](std::size_t size) {
            std::ignore = makeEndpoint(std::string(size, 'a') + ".test", 443);
        };
        VERIFY_LIMIT(label, 63, "is not a host name");
        const auto name = [](std::size_t size) {
            std::ignore = makeEndpoint(padded(numbered(120, "a."), size, 'b'), 443);
        };
        VERIFY_LIMIT(name, 253, "is not a host name");
    }

    void aGuestsLookupsAreBounded()
    {
        guest::StandIns standIns;
        const auto getsAddress = [&](int number) {
            const std::string label = 'h' + std::to_string(number);
            const std::string query = "\0\1\1\0\0\1\0\0\0\0\0\0"s + static_cast<char>(label.size())
                                      + label + "\0\0\1\0\1"s;
            return standIns.answer(query).value().at(7) == 1;
        };
        for (int number = 1; number < 131'000; ++number)
            QVERIFY(getsAddress(number));
        VERIFY_EDGE(getsAddress, 131'000);
        QVERIFY(getsAddress(1));
    }

    void furtherHostsStayNew()
    {
        // In memory, because each new host is flushed.
        const QTemporaryDir home{"/dev/shm/cordon-XXXXXX"};
        Acquaintance known{Paths::under(home.path().toStdString())};
        const auto isRemembered = [&](int number) {
            const Endpoint host{'h' + std::to_string(number), 443};
            known.noteConnection("shop", host);
            return known.context("shop", host, 0).front() != "This host is new to the project.";
        };
        for (int number = 1; number < 1000; ++number)
            QVERIFY(isRemembered(number));
        VERIFY_EDGE(isRemembered, 1000);
    }

    void aTlsGreetingIsBounded()
    {
        // Records of 16 KiB, of a greeting that announces 64.
        const std::string record = "\x16\3\1\x40\0"s;
        const std::string bytes =
            record + padded("\1\1\0\0"s, 16 << 10, '\0') + record + std::string(16 << 10, '\0');
        const auto read = [&](std::size_t size) {
            std::ignore = HelloReader{}.read(bytes.substr(0, size));
        };
        VERIFY_LIMIT(read, (32 << 10) - 1, "longer than 32 KiB");
    }

    void aRequestsMethodsAreBounded()
    {
        const auto name = [](std::size_t count) {
            std::vector lines{RequestLine::read({"a.test", 443}, "POST", "/")};
            for (std::size_t size = 1; size < count; ++size)
                addMethod(lines, std::string(size, 'X'));
        };
        VERIFY_LIMIT(name, 8, "too many methods");
    }

    void aPushIsBounded()
    {
        const auto ref = [](std::size_t size) { readPush(creation(std::string(size, 'a'))); };
        VERIFY_LIMIT(ref, 1024, "name of a ref is too long");
        const auto options = [](std::size_t count) {
            readPush(creation("main\0push-options"s) + "0000" + numbered(count, pkt("ci.skip")));
        };
        VERIFY_LIMIT(options, 256, "too many options");
        const auto capabilities = [](std::size_t count) {
            readPush(creation("main\0"s + numbered(count, " c%")));
        };
        VERIFY_LIMIT(capabilities, 64, "too many capabilities");
    }

    void gitsAddressesAreBounded()
    {
        const auto user = [](std::size_t size) {
            return isGitRequest(std::string(size, 'a'), "shop");
        };
        VERIFY_EDGE(user, 64);
        const auto path = [](std::size_t size) {
            return isGitRequest("git", std::string(size, 'a'));
        };
        VERIFY_EDGE(path, 512);
        const auto url = [](std::size_t size) {
            return parseRemote(padded("https://git.test/acme/", size, 'a')).has_value();
        };
        VERIFY_EDGE(url, 2000);
    }

    void graphQlIsBounded()
    {
        const auto mutations = [](std::size_t count) {
            return mutationsInDocument("mutation {" + numbered(count, " m%") + '}', "").has_value();
        };
        VERIFY_EDGE(mutations, 100);
        const auto definitions = [](std::size_t count) {
            return mutationsInDocument(numbered(count, "query q% {a} "), "").has_value();
        };
        VERIFY_EDGE(definitions, 1000);
        const auto levels = [](std::size_t depth) {
            const std::string query = "{repository(owner: \"acme\", name: \"shop\") {"
                                      + numbered(depth - 2, "target {") + "id"
                                      + std::string(depth, '}');
            return repositoriesReadBy(dumpJson({{"query", query}})).has_value();
        };
        VERIFY_EDGE(levels, 32);
    }

    void anMcpBatchIsBounded()
    {
        const auto refusal = [](std::size_t count) {
            const Json call{{"jsonrpc", "2.0"},
                            {"id", 1},
                            {"method", "tools/call"},
                            {"params", {{"name", "search"}}}};
            McpMessages messages;
            messages.feed(dumpJson(std::vector<Json>(count, call)));
            return QString::fromStdString(messages.judge({}, {"docs"}).refusal);
        };
        QCOMPARE(refusal(100), "");
        QVERIFY(refusal(101).contains("over 100 messages"));
    }

    void aLongHistoryIsNotChecked()
    {
        const auto commits = [](std::size_t count) { return isChecked({.commits = count}); };
        VERIFY_EDGE(commits, 19'999);
        const auto refs = [](std::size_t count) { return isChecked({.refs = count}); };
        VERIFY_EDGE(refs, 100);
        QVERIFY(isChecked({.lastMessageBytes = (2 << 20) - 200, .lastIsOnDisk = true}));
        QVERIFY(!isChecked({.lastMessageBytes = 2 << 20, .lastIsOnDisk = true}));
        // The last commit is read three times for each ref.
        QVERIFY(isChecked({.refs = 80, .lastMessageBytes = 1 << 20}));
        QVERIFY(!isChecked({.refs = 90, .lastMessageBytes = 1 << 20}));
    }

    void aLongMatchCanBeMissed()
    {
        Traffic traffic;
        traffic.scan.patterns.push_back({"own", "BEGIN[a-z]*!", ScanAction::Redact});
        const Shapes shapes{traffic};
        const auto foundIn = [&](std::size_t size) {
            std::size_t found = 0;
            Scanner scanner{shapes, Scanner::Pace::Patient,
                            [&found](const ScanFinding& finding) { found = finding.text.size(); }};
            scanner.take(padded("BEGIN", size - 1, 'x'), false);
            scanner.take("!", true);
            return found;
        };
        QCOMPARE(foundIn(8 << 10), 8U << 10);
        QCOMPARE(foundIn((8 << 10) + 2), 0U);
    }
};

QTEST_GUILESS_MAIN(TrafficLimitsTest)
#include "TrafficLimitsTest.moc"
