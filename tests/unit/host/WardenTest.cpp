// A warden between a forged guest and a stand-in daemon; and the daemon's end of a warden's link.

#include "engine/warden/Warden.h"
#include "engine/approvals/Approvals.h"
#include "engine/audit/AuditLog.h"
#include "engine/base/Json.h"
#include "engine/base/Sockets.h"
#include "engine/fleet/Fleet.h"
#include "engine/network/Egress.h"
#include "engine/policy/RuleStore.h"
#include "engine/sandbox/WardenLink.h"
#include "engine/secrets/SecretStore.h"
#include "engine/settings/Settings.h"

#include <QTemporaryDir>
#include <QTest>

using namespace cordon;
using namespace std::chrono_literals;

namespace {

struct Rig {
    Rig()
    {
        auto [wardenLink, guestLink] = makeSocketPair();
        warden.emplace(loop,
                       Plan{.shares = {{.host = folder, .guest = {"/workspace"}, .writable = true}},
                            .policy = savePolicy({})},
                       Warden::Descriptors{listenUnix(folder / "warden.sock"),
                                           std::move(wardenLink), makePipe().first});
        guest.attach(std::move(guestLink));
    }

    void startDaemon()
    {
        const auto serve = [this](const Call& call) {
            if (call.method() == "connect") {
                ++connects;
                return;
            }
            for (const Json& event : call.params().at("events"))
                events += dumpJson(event) + '\n';
            status = call.params().contains("status") ? dumpJson(call.params()["status"]) : status;
            call.reply();
        };
        daemon.emplace(loop, connectUnix(folder / "warden.sock"), Peer::Handlers{serve, [] {}});
    }

    Channel& open(ChannelKind kind, const std::string& header, const std::string& bytes)
    {
        Channel& channel = channels.emplace_back(guest.open(kind, header));
        channel.write(bytes);
        return channel;
    }

    QTemporaryDir scratch;
    Path folder = scratch.path().toStdString();
    Loop loop;
    std::optional<Warden> warden;
    Mux guest{loop,
              Mux::Side::Guest,
              {[this](ChannelKind, std::string_view, Channel channel) {
                   channels.push_back(std::move(channel));
               },
               [] {}, [](const std::string&) {}}};
    std::deque<Channel> channels;
    std::optional<Peer> daemon;
    std::string events;
    std::string status;
    int connects = 0;
};

std::string fuseRequest(std::uint32_t opcode, const std::string& body)
{
    const fuse_in_header header{static_cast<std::uint32_t>(sizeof header + body.size()), opcode, 1,
                                1};
    return std::string{bytesOf(header)} + body;
}

} // namespace

class WardenTest : public QObject {
    Q_OBJECT
private slots:
    void aForgedMessageEndsTheSandboxOnRecord_data()
    {
        QTest::addColumn<int>("kind");
        QTest::addColumn<QByteArray>("header");
        QTest::addColumn<QByteArray>("bytes");
        const auto row = [](const char* name, ChannelKind kind, const std::string& header,
                            const std::string& bytes) {
            QTest::newRow(name) << static_cast<int>(kind) << QByteArray::fromStdString(header)
                                << QByteArray::fromStdString(bytes);
        };
        row("the host's kind of channel", ChannelKind::Control, "", "");
        row("a share that it was not given", ChannelKind::Files, encodeNumber(1), "");
        row("a path out", ChannelKind::Files, encodeNumber(0),
            fuseRequest(FUSE_LOOKUP, std::string{".."} + '\0'));
        row("a huge request", ChannelKind::Files, encodeNumber(0), encodeNumber(1 << 30));
        row("a port out of range", ChannelKind::Tcp,
            dumpJson({{"host", "a"}, {"port", 65616}, {"process", ""}}), "");
        row("a header that is no JSON", ChannelKind::Tcp, std::string(3000, '['), "");
        row("a report of its own making", ChannelKind::Reports, "",
            encodePacket(Report::SystemWrite,
                         dumpJson({{"verb", "approve"}, {"path", "x"}, {"process", ""}})));
    }

    void aForgedMessageEndsTheSandboxOnRecord()
    {
        QFETCH(int, kind);
        QFETCH(QByteArray, header);
        QFETCH(QByteArray, bytes);
        Rig rig;
        rig.startDaemon();
        rig.open(static_cast<ChannelKind>(kind), header.toStdString(), bytes.toStdString());

        QVERIFY(
            rig.loop.runUntil([&] { return rig.status.find("breach") != std::string::npos; }, 30s));
        QVERIFY2(rig.events.find("guest.protocol") != std::string::npos, rig.events.c_str());
        QCOMPARE(rig.connects, 0);
    }

    void aGuestCannotSpeakInCordonsName()
    {
        Rig rig;
        rig.startDaemon();
        auto [ours, theirs] = makeSocketPair();
        std::string heard;
        Stream client{rig.loop, std::move(ours)};
        client.start({.onData = [&](std::string_view bytes) { heard += bytes; }});
        rig.daemon->notify("command",
                           {{"main", true},
                            {"client", true},
                            {"command", {"sh"}},
                            {"env", Json::object()},
                            {"terminal", nullptr}},
                           std::move(theirs));
        QVERIFY(rig.loop.runUntil([&] { return rig.channels.size() == 2; }, 30s));

        rig.channels.back().write(encodePacket(Session::Notice, "approve 1234"));
        QVERIFY(rig.loop.runUntil([&] { return !heard.empty(); }, 30s));
        QCOMPARE(heard, encodePacket(Session::Failure, "the sandbox ended unexpectedly"));
    }

    void withNoDaemonReadsGoOnAndChangesWait()
    {
        Rig rig;
        std::string replies;
        const std::string mkdir = std::string{bytesOf(fuse_mkdir_in{0755, 0})} + "made" + '\0';
        rig.open(ChannelKind::Tcp, dumpJson({{"host", "a.test"}, {"port", 80}, {"process", ""}}),
                 "");
        rig.open(ChannelKind::Files, encodeNumber(0),
                 fuseRequest(FUSE_MKDIR, mkdir) + fuseRequest(FUSE_STATFS, ""))
            .start({.onData = [&](std::string_view bytes) { replies += bytes; }});
        QVERIFY(rig.loop.runUntil([&] { return !replies.empty(); }, 30s));
        QVERIFY(!exists(rig.folder / "made"));

        rig.startDaemon();
        QVERIFY(rig.loop.runUntil(
            [&] { return rig.events.find("file.mkdir") != std::string::npos && rig.connects == 1; },
            30s));
        QVERIFY(exists(rig.folder / "made"));
    }

    void aWardenCanNeitherApproveNorForgeARecord()
    {
        const QTemporaryDir scratch;
        const Paths paths = Paths::under(scratch.path().toStdString());
        Loop loop;
        Worker worker{loop, 1};
        AuditLog log{loop, paths};
        RuleStore rules{paths};
        Approvals approvals{loop, log, paths};
        SecretStore secrets{loop, paths};
        Egress egress{loop, log, approvals, rules, paths};
        Settings settings{paths, "engine.toml"};
        Fleet fleet{loop, paths, settings};
        SandboxServices services{loop,      worker, worker, paths,   log,
                                 approvals, egress, rules,  secrets, fleet};
        const SandboxRecord record{
            .id = "own", .arguments = {"sh"}, .policy = std::make_shared<Policy>(), .runs = 1};
        std::vector<std::string> recorded;
        log.onEvent([&](const Logged& event) { recorded.push_back(dumpJson(event.json())); });

        Intake intake{services.flood, [] {}};
        auto [daemonEnd, wardenEnd] = makeSocketPair();
        const WardenLink link{
            services, record, intake, std::move(daemonEnd), {[](const WardenStatus&) {}, [] {}}};
        std::optional<Peer> warden;
        const Peer::Handlers ignoring{[](const Call&) {}, [] {}};
        warden.emplace(loop, std::move(wardenEnd), ignoring);
        const auto succeeds = [&](const std::string& method, const Json& params) {
            std::optional<bool> succeeded;
            warden->request(method, params, [&](const Json&, const Error* failure) {
                succeeded = failure == nullptr;
            });
            return loop.runUntil([&] { return succeeded.has_value(); }, 30s) && *succeeded;
        };
        const auto reportOf = [](const char* action) {
            const Json event{{"action", action}, {"type", "file"},   {"name", "x"},
                             {"number", 1},      {"source", "user"}, {"sandbox_id", "other"}};
            return Json{{"events", Json::array({event})}};
        };
        QVERIFY(!succeeds("approval.approve", {{"id", "any"}}));
        QVERIFY(!succeeds("report", reportOf("approval.approve")));
        QVERIFY(succeeds("report", reportOf("file.write")));
        QCOMPARE(recorded.size(), 2U);
        QVERIFY(parseJson(recorded[0])["action"] == "confinement.hit");
        const Json event = parseJson(recorded[1]);
        QCOMPARE(event["source"].get<std::string>()
                     + event["sandbox_info"]["sandbox_id"].get<std::string>(),
                 "agentown");

        // A granted mount's server counts its own records, and gets no connection.
        auto [daemonsEnd, serversEnd] = makeSocketPair();
        const WardenLink serversLink{
            services, record, intake, std::move(daemonsEnd), {[](const WardenStatus&) {}, [] {}},
            1};
        warden.emplace(loop, std::move(serversEnd), ignoring);
        QVERIFY(succeeds("report", reportOf("file.write"))
                && succeeds("report", reportOf("file.write")));
        QVERIFY(!succeeds("connect", {{"host", "a.test"}, {"port", 80}, {"process", ""}}));
        QVERIFY(succeeds("report", {{"events", Json::array()}}));
        QCOMPARE(recorded.size(), 4U);
    }
};

QTEST_GUILESS_MAIN(WardenTest)
#include "WardenTest.moc"
