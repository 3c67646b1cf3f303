// The daemon's sandbox against a forged warden, which answers nothing and obeys no rule.

#include "engine/approvals/Approvals.h"
#include "engine/audit/Snapshot.h"
#include "engine/network/Egress.h"
#include "engine/policy/RuleStore.h"
#include "engine/sandbox/Sandbox.h"
#include "engine/secrets/SecretStore.h"
#include "engine/settings/Settings.h"
#include "tests/unit/audit/AuditFixture.h"

#include <QTcpServer>
#include <QTcpSocket>
#include <QTest>

#include <poll.h>
#include <sys/socket.h>

using namespace cordon;
using namespace std::chrono_literals;

namespace {

struct FakeRuntime final : Runtime {
    [[nodiscard]] std::string name() const override { return "fake"; }
    [[nodiscard]] std::string isolationLevel() const override { return "none"; }
    [[nodiscard]] StartedGuest start(const GuestSpec&, const Progress&) override { return {}; }
    [[nodiscard]] Footprint measure(const GuestRef&) override { return {}; }
    void setPaused(const GuestRef&, bool paused) override { frozen = paused; }
    void freeze(const GuestRef&) override
    {
        if (broken)
            throw Error{ErrorCode::Hypervisor, "no answer"};
        frozen = true;
    }
    void destroy(const GuestRef&) override { destroyed = true; }

    bool broken = false;
    std::atomic<bool> frozen = false;
    std::atomic<bool> destroyed = false;
};

/// The warden's process is `sleep`, which holds a connection to a server; its link is the test's.
struct Rig : AuditFixture {
    Rig()
    {
        server.listen(QHostAddress::LocalHost);
        QTcpSocket client;
        client.connectToHost(QHostAddress::LocalHost, server.serverPort());
        client.waitForConnected();
        server.waitForNewConnection(60'000);
        process.emplace(Launch{.arguments = {"sleep", "600"},
                               .descriptors = {{3, static_cast<int>(client.socketDescriptor())}}});
        const Json request{{"workspace", "/shop"}, {"command", {"sh"}}, {"name", "shop"}};
        const auto policy = std::make_shared<Policy>();
        policy->traffic.mcpServers.push_back({.name = "notes", .command = {"sleep", "600"}});
        saveRecord(makePrivateFolder(places.folder) / "sandbox.json",
                   {.id = "id",
                    .request = dumpJson(request),
                    .spec = parseSpec(request),
                    .arguments = {"sh"},
                    .policy = policy,
                    .state = SandboxState::Running,
                    .runs = 1,
                    .startedAt = systemNow(),
                    .warden = process->id()});
        makePrivateFolder(places.sockets);
        listener = listenUnix(places.wardenSocket);
        log->onEvent([this](const Logged& event) { actions.push_back(event.leaf.action); });
        recover();
    }
    ~Rig() { process->kill(); }

    /// As a new daemon does.
    void recover()
    {
        sandbox.emplace(services, loadRecord(places.record), Sandbox::Handlers{[] {}, [] {}})
            .recover();
        if (listener)
            warden.emplace(loop, Fd{accept(listener.get(), nullptr, nullptr)},
                           Peer::Handlers{[](const Call&) {}, [] {}});
    }

    void send(const std::string& method, const Json& params)
    {
        warden->request(method, params, [this](const Json& result, const Error* failure) {
            replies.push_back(failure != nullptr ? Json{{"error", failure->what()}} : result);
        });
    }

    [[nodiscard]] Json written(const std::string& output = {})
    {
        return {{"action", "file.write"},
                {"type", "file"},
                {"name", "x"},
                {"number", ++reported},
                {"output", output}};
    }
    void report(const Json& event) { send("report", {{"events", Json::array({event})}}); }
    void ask()
    {
        send("ask", {{"action", "file.write"},
                     {"type", "file"},
                     {"name", "AGENTS.md"},
                     {"reason", ""},
                     {"detail", ""}});
    }

    [[nodiscard]] qsizetype count(const std::string& action) const
    {
        return std::ranges::count(actions, action);
    }

    SandboxPlaces places{paths, "id"};
    QTcpServer server;
    std::optional<Process> process;
    FakeRuntime runtime;
    Worker worker{loop, 2};
    RuleStore rules{paths};
    Approvals approvals{loop, *log, paths};
    SecretStore secrets{loop, paths};
    Egress egress{loop, *log, approvals, rules, paths};
    Settings settings{paths, "engine.toml"};
    struct FakeFleet : Fleet {
        FakeFleet(Loop& loop, const Paths& paths, Settings& settings, Runtime& runtime)
            : Fleet{loop, paths, settings}, only{runtime}
        {
        }
        Runtime& runtimeOf(const std::string& /*tier*/, const Placement& /*placement*/) override
        {
            return only;
        }
        Runtime& only;
    } fleet{loop, paths, settings, runtime};
    SandboxServices services{loop,      worker, worker, paths,   *log,
                             approvals, egress, rules,  secrets, fleet};
    Fd listener;
    std::optional<Sandbox> sandbox;
    std::optional<Peer> warden;
    std::vector<std::string> actions;
    std::vector<Json> replies;
    int reported = 0;
};

const Json badConnection{{"host", "not a host"}, {"port", 80}, {"process", ""}};

} // namespace

class ContainmentTest : public QObject {
    Q_OBJECT
private slots:
    void isolationNeedsNoHelp_data()
    {
        QTest::addColumn<QString>("fault");
        for (const char* fault : {"freeze", "log", "paused"})
            QTest::newRow(fault) << fault;
    }

    void isolationNeedsNoHelp()
    {
        QFETCH(QString, fault);
        Rig rig;
        rig.runtime.broken = fault == "freeze";
        rig.ask();
        rig.await([&] { return rig.count("approval.request") == 1; });
        if (fault == "log")
            rig.breakWrites();
        if (fault == "paused") {
            rig.sandbox->setPaused(true, [](const Error*) {});
            rig.await([&] { return rig.sandbox->record().state == SandboxState::Paused; });
            rig.sandbox->setPaused(false, [](const Error*) {});
        }
        bool done = false;
        rig.sandbox->isolate(Source::System, "a rule", [&](const Error* error) { done = !error; });

        // The loop has not run since.
        QVERIFY(rig.server.nextPendingConnection()->waitForDisconnected());
        QVERIFY(rig.approvals.pending().empty());
        rig.ask();
        rig.send("connect", badConnection);
        rig.send("secret.values", Json::object());
        rig.send("mcp.start", Json::object());
        rig.report(rig.written());
        // A claim to have ended saves time, and no more.
        const Json ended{{"ended", {{"cause", "isolated"}, {"detail", ""}}}};
        if (fault != "log")
            rig.send("report", {{"events", Json::array()}, {"status", ended}});
        rig.await([&] { return done; });
        QVERIFY(!Process::find(rig.process->id()));
        QCOMPARE(std::ranges::count(rig.replies, Json{{"error", "the sandbox is isolated"}}), 4);
        QCOMPARE(rig.runtime.frozen.load(), fault != "freeze");

        if (fault == "log")
            rig.mendWrites();
        rig.commit();
        for (const char* action :
             {"sandbox.isolate", "approval.deny", "file.write", "sandbox.freeze"})
            QVERIFY2(rig.count(action) == 1, action);
        if (fault == "freeze")
            rig.await([&] { return rig.runtime.destroyed.load(); });
        QCOMPARE(rig.count("sandbox.fail"), fault == "freeze");
        QCOMPARE(loadRecord(rig.places.record).isolation->reason, "a rule");
    }

    void isolationEndsAServerOnTheHost()
    {
        Rig rig;
        rig.warden->stream().acceptFds();
        rig.send("mcp.start", {{"server", "notes"}});
        rig.await([&] { return !rig.replies.empty(); });
        const Fd line = rig.warden->stream().takeFd();
        QVERIFY(line);

        rig.sandbox->isolate(Source::User, "", [](const Error*) {});
        pollfd closed{line.get(), 0, 0};
        QCOMPARE(poll(&closed, 1, 60'000), 1);
    }

    void stoppingTakesTheLastRecordsWhileTheLogFails()
    {
        Rig rig;
        rig.breakWrites();
        rig.report(rig.written());
        rig.await([&] { return !rig.log->writable(); });
        QVERIFY(rig.replies.empty());
        rig.sandbox->stop(Source::User, "", false, [](const Error*) {});
        rig.await([&] { return !rig.replies.empty(); });
        rig.mendWrites();
        rig.await([&] { return rig.count("file.write") == 1; });
    }

    void nothingButTheUserEndsAnIsolationThatCouldNotBeStored()
    {
        Rig rig;
        // As the first version stored it, and long past its time limit.
        Json old = readStoredJson(rig.places.record, 1);
        old.erase("isolated");
        old["started_at"] = "2001-01-01T00:00:00.000Z";
        writeStoredJson(rig.places.record, 1, old);
        QVERIFY(!loadRecord(rig.places.record).isolation);
        markIsolated(rig.places.record);
        rig.listener = {};
        rig.recover();

        bool settled = false;
        rig.sandbox->stop(Source::System, Sandbox::ownerLost, false, [](const Error*) {});
        rig.sandbox->whenFinished([&] { settled = true; });
        rig.await([&] { return settled; });
        QVERIFY(rig.sandbox->record().state == SandboxState::Paused && rig.runtime.frozen);
        QVERIFY(!Process::find(rig.process->id()));

        rig.sandbox->stop(Source::User, "", false, [&](const Error*) { settled = false; });
        rig.await([&] { return !settled; });
        QVERIFY(rig.runtime.destroyed && rig.runtime.frozen);
        QVERIFY(loadRecord(rig.places.record).state == SandboxState::Stopped);
    }

    void aFloodStaysInItsOwnLink_data()
    {
        QTest::addColumn<QString>("action");
        QTest::addColumn<int>("outputBytes");
        QTest::addColumn<int>("messages");
        QTest::addColumn<int>("maxBacklog");
        QTest::newRow("reports") << "file.write" << 0 << 2500 << 2000;
        QTest::newRow("large reports") << "file.write" << 60'000 << 60 << 25;
        QTest::newRow("refused connections") << "network.connect" << 0 << 1500 << 1200;
    }

    /// The worst case: the warden waits for no reply, and no commit succeeds.
    void aFloodStaysInItsOwnLink()
    {
        QFETCH(QString, action);
        QFETCH(int, outputBytes);
        QFETCH(int, messages);
        QFETCH(int, maxBacklog);
        Rig rig;
        rig.breakWrites();
        const std::string output(static_cast<std::size_t>(outputBytes), 'x');
        for (int count = 0; count < messages; ++count)
            action == "file.write" ? rig.report(rig.written(output))
                                   : rig.send("connect", badConnection);
        for (int failures = 0; failures < 2; ++failures) {
            bool failed = false;
            rig.log->whenSettled([&] { failed = true; });
            rig.await([&] { return failed; });
        }
        QVERIFY(rig.log->backlog() <= static_cast<std::size_t>(maxBacklog));

        rig.log->append({.action = "other.event"});
        rig.mendWrites();
        rig.await([&] { return rig.count(action.toStdString()) == messages; });
        QVERIFY(std::ranges::find(rig.actions, "other.event") - rig.actions.begin() <= maxBacklog);
    }

    void aWardenPastItsBurstIsNotHeardUntilItHasPaid_data()
    {
        QTest::addColumn<QString>("method");
        for (const char* method : {"report", "connect", "ask"})
            QTest::newRow(method) << method;
    }

    void aWardenPastItsBurstIsNotHeardUntilItHasPaid()
    {
        QFETCH(QString, method);
        Rig rig;
        rig.services.flood = {.burst = {10, 1 << 20}, .perSecond = {1, 1 << 20}};
        for (int count = 0; count < 200; ++count) {
            if (method == "ask")
                rig.ask();
            else
                method == "report" ? rig.report(rig.written()) : rig.send("connect", badConnection);
        }
        rig.await([&] { return rig.count("sandbox.slow") == 1; });
        Json last = rig.written();
        last["action"] = "file.delete";
        rig.report(last);

        std::optional<Answer> answer;
        rig.approvals.ask({.subject = {.id = "other"}, .action = "git.push"},
                          [&](const Answer& given) { answer = given; });
        rig.approvals.answer({.id = rig.approvals.pending().back().id, .approve = true}, {});
        rig.await([&] { return answer.has_value(); });
        rig.commit();
        QCOMPARE(rig.count("file.delete"), 0);

        rig.sandbox->stop(Source::User, "", false, [](const Error*) {});
        rig.await([&] { return rig.count("file.delete") == 1; });
        QCOMPARE(rig.count("sandbox.slow"), 1);
    }

    void ordinaryWorkIsWithinTheBurst()
    {
        const FloodLimits limits;
        int slowed = 0;
        Intake intake{limits, [&] { ++slowed; }};
        const auto now = std::chrono::steady_clock::now();
        // In no time at all: 20,000 files with their modes and times, and 50,000 compiler runs.
        intake.charge({60'000, 60'000 * 400}, now);
        intake.charge({150'000, 50'000 * 4000}, now);
        QCOMPARE(slowed, 0);

        intake.charge({40'000 + 2 * 2000, 0}, now);
        QCOMPARE(intake.debt(now), 2s);
        QCOMPARE(intake.debt(now + 2s), 0s);
        intake.charge({1, (256 + 3) << 20}, now + 1h);
        QCOMPARE(intake.debt(now + 1h), 3s);
        QCOMPARE(slowed, 1);
    }

    void readsItsSettings_data()
    {
        QTest::addColumn<QByteArray>("line");
        QTest::addColumn<QString>("problem");
        QTest::newRow("size") << QByteArray{"bytes_per_second = '2KiB'"} << "";
        QTest::newRow("zero") << QByteArray{"events_per_second = 0"} << "at least 1";
        QTest::newRow("no bytes") << QByteArray{"bytes_per_second = 5"} << "at least 1KiB";
        QTest::newRow("text") << QByteArray{"burst_events = 'many'"} << "a whole number";
        QTest::newRow("misspelt") << QByteArray{"burst_event = 5"} << "burst_events";
    }

    void readsItsSettings()
    {
        QFETCH(QByteArray, line);
        QFETCH(QString, problem);
        const QTemporaryDir home;
        Settings settings{Paths::under(home.path().toStdString())};
        FloodLimits limits;
        addFloodSettings(settings, limits);
        makePrivateFolder(settings.file().parent_path());
        writeFile(settings.file(),
                  "\xef\xbb\xbfversion = 1\r\n\r\n[flood]\r\n" + line.toStdString());
        CORDON_CONTAINS(failureOf([&] { settings.refresh(); }), problem);
        QCOMPARE(limits.perSecond.bytes, problem.isEmpty() ? 2048U : 1U << 20);
    }

    void anEventThatIsResentToTheNextDaemonStillNamesItsApproval()
    {
        Rig rig;
        rig.ask();
        rig.await([&] { return !rig.approvals.pending().empty(); });
        const PendingApproval approval = rig.approvals.pending().front();
        rig.approvals.answer({.id = approval.id, .approve = true}, {});
        rig.commit();

        rig.recover();
        Json effect = rig.written();
        effect["approval"] = approval.id;
        rig.report(effect);
        rig.await([&] { return rig.count("file.write") == 1; });
        const Json event = Snapshot{rig.log->source()}.first({.actions = {"file.write"}})->json();
        QCOMPARE(shown(event["approval_status"]), "approved");
        QCOMPARE(event["trace_id"].get<std::string>(), approval.traceId);
    }
};

QTEST_GUILESS_MAIN(ContainmentTest)
#include "ContainmentTest.moc"
