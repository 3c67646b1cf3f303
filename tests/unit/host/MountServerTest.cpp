// A granted mount's server between a guest that forges FUSE and a stand-in daemon.

#include "engine/warden/MountServer.h"
#include "engine/base/Json.h"
#include "engine/base/Sockets.h"
#include "engine/sandbox/Shares.h"

#include <QTemporaryDir>
#include <QTest>

#include <fcntl.h>

using namespace cordon;
using namespace std::chrono_literals;

namespace {

struct Rig {
    Rig()
    {
        auto [ours, theirs] = makeSocketPair();
        const Share share{.host = makePrivateFolder(folder),
                          .guest = {"/data"},
                          .writable = true,
                          .scratch = makePrivateFolder(top / "scratch")};
        server.emplace(loop,
                       Plan{.shares = {share},
                            .asks = true,
                            .expiresAtMs = (now + 1h).time_since_epoch().count()},
                       listenUnix(top / "m.sock"), std::move(theirs), [this] { return now; });
        guest.emplace(loop, std::move(ours));
        guest->start({.onData = [this](std::string_view bytes) { replies += bytes; }});
        const auto serve = [this](const Call& call) {
            heard += dumpJson(call.params());
            if (call.method() == "report")
                call.reply();
        };
        daemon.emplace(loop, connectUnix(top / "m.sock"), Peer::Handlers{serve, [] {}});
        tell("pause", {{"paused", false}});
    }

    bool await(const std::function<bool()>& condition) { return loop.runUntil(condition, 30s); }
    bool hears(const char* words)
    {
        return await([&] { return heard.find(words) != std::string::npos; });
    }

    void tell(const std::string& method, const Json& params)
    {
        const auto answered = std::make_shared<bool>();
        daemon->request(method, params,
                        [answered](const Json&, const Error*) { *answered = true; });
        await([&] { return *answered; });
    }

    void send(std::uint32_t opcode, std::string_view head, const std::string& tail = {})
    {
        const auto size = sizeof(fuse_in_header) + head.size() + tail.size();
        const fuse_in_header header{static_cast<std::uint32_t>(size), opcode, 1, Nodes::rootId};
        replies.clear();
        guest->write(std::string{bytesOf(header)} + std::string{head} + tail);
    }

    /// Creates a file, and leaves it open.
    void create(const std::string& name)
    {
        send(FUSE_CREATE, bytesOf(fuse_create_in{O_RDWR | O_CREAT, 0644, 0, 0}), name + '\0');
        await([this] { return !replies.empty(); });
        replies.copy(reinterpret_cast<char*>(&opened), sizeof opened,
                     sizeof(fuse_out_header) + sizeof(fuse_entry_out));
    }

    void write(const std::string& text)
    {
        const auto size = static_cast<std::uint32_t>(text.size());
        send(FUSE_WRITE, bytesOf(fuse_write_in{.fh = opened.fh, .size = size}), text);
    }

    QTemporaryDir scratch;
    Path top = scratch.path().toStdString();
    Path folder = top / "data";
    TimePoint now = systemNow();
    Loop loop;
    std::optional<MountServer> server;
    std::optional<Stream> guest;
    std::optional<Peer> daemon;
    fuse_open_out opened{};
    std::string replies;
    std::string heard;
};

} // namespace

class MountServerTest : public QObject {
    Q_OBJECT
private slots:
    void theFirstRequestAfterASleepIsTooLate_data()
    {
        QTest::addColumn<bool>("writes");
        QTest::newRow("a read") << false;
        QTest::newRow("a write") << true;
    }

    void theFirstRequestAfterASleepIsTooLate()
    {
        QFETCH(bool, writes);
        Rig rig;
        rig.create("file");
        rig.write("old");
        QVERIFY(rig.await([&] { return !rig.replies.empty(); }));

        // The wall clock moves on, and no timer does.
        rig.now += 2h;
        if (writes)
            rig.write("new");
        else
            rig.send(FUSE_READ, bytesOf(fuse_read_in{.fh = rig.opened.fh, .size = 3}));
        QVERIFY(rig.hears("expired"));
        QCOMPARE(rig.replies, "");
        QCOMPARE(readFile(rig.folder / "file"), "old");
    }

    void aGuardedChangeEndsWithTheGrant()
    {
        Rig rig;
        rig.create("CLAUDE.md");
        rig.write("obey");
        QVERIFY(rig.await([&] { return !rig.replies.empty(); }));
        rig.daemon->notify("settle", {{"stages", true}});
        QVERIFY(rig.hears("+obey"));

        rig.tell("shutdown", Json::object());
        QVERIFY(rig.hears("the mount ended before the change was approved"));
        QVERIFY(is_empty(rig.folder));
    }

    void aPauseHoldsChanges()
    {
        Rig rig;
        rig.tell("pause", {{"paused", true}});
        rig.send(FUSE_MKDIR, bytesOf(fuse_mkdir_in{0755, 0}), std::string{"made"} + '\0');
        rig.send(FUSE_STATFS, {});
        QVERIFY(rig.await([&] { return !rig.replies.empty(); }));
        QVERIFY(is_empty(rig.folder));

        rig.tell("pause", {{"paused", false}});
        QVERIFY(rig.hears("file.mkdir"));
        QVERIFY(exists(rig.folder / "made"));
    }

    void aForgedMessageEndsItOnRecord()
    {
        Rig rig;
        rig.send(FUSE_LOOKUP, {}, std::string{".."} + '\0');
        QVERIFY(rig.hears("guest.protocol") && rig.hears("breach"));
        QCOMPARE(rig.replies, "");
    }

    void aGuestCannotChooseWhereAGrantLeads()
    {
        const QTemporaryDir scratch;
        const Path top = scratch.path().toStdString();
        const Path shop = makePrivateFolder(top / "shop");
        create_directory_symlink(makePrivateFolder(top / "keys"), shop / "lure");
        create_directory_symlink("shop/lure", top / "alias");
        makePrivateFolder(shop / "docs");
        const auto grant = [&](const Path& host, bool shopIsWritable = true) {
            return grantedShare(Paths::under(top / "cordon"), {host, "/data"},
                                {{shop, "/workspace", shopIsWritable}}, {})
                .host;
        };
        for (const char* path : {"shop/lure", "alias", "shop/docs", "shop/docs/../../keys"})
            QVERIFY_THROWS_EXCEPTION(Error, grant(top / path));
        QCOMPARE(grant(shop / "../keys/"), top / "keys");
        QCOMPARE(grant(shop / "lure", false), top / "keys");
    }
};

QTEST_GUILESS_MAIN(MountServerTest)
#include "MountServerTest.moc"
