// Erasure, retention, backup and restore.

#include "engine/audit/VerifyLog.h"
#include "engine/backup/Backup.h"
#include "engine/base/Text.h"
#include "engine/retention/Retention.h"
#include "engine/settings/Settings.h"
#include "engine/undo/UndoStore.h"
#include "tests/unit/audit/AuditFixture.h"

#include <QProcess>
#include <QTest>

using namespace cordon;
using std::chrono::days;
namespace fs = std::filesystem;

namespace {

struct Engine : AuditFixture {
    Engine() { addBackupMethod(reads); }

    void add(const std::string& sandbox, const std::string& file,
             const std::string& action = "file.write")
    {
        Event event = eventIn(sandbox, file);
        event.action = action;
        log->append(event);
    }

    void configure(const std::string& text)
    {
        writeFile(makePrivateFolder(paths.config) / "audit.toml", "[retention]\n" + text);
        settings.refresh();
    }

    /// The names of the agents' resources, with "-" for one that is erased.
    [[nodiscard]] QString names() const
    {
        QStringList names;
        for (const Json& event : stored({.source = "agent"}))
            names << (event.contains("erased_by") ? "-" : shown(event["resource"]["name"]));
        return names.join(' ');
    }

    [[nodiscard]] QString problem() const
    {
        return QString::fromStdString(verifyLog(LogSource::at(paths)).problem);
    }

    /// Read by another program, since closing the database here would drop the writer's locks.
    [[nodiscard]] QByteArray bytes() const
    {
        QProcess cat;
        const auto file = QString::fromStdString(auditDatabaseFile(paths));
        cat.start("cat", {file, file + "-wal"});
        cat.waitForFinished(-1);
        return cat.readAllStandardOutput();
    }

    Json prune() { return api.call("audit.prune", {{"trust_clock", true}}); }

    Path backUp()
    {
        Path file = home / "backup";
        if (api.call("audit.backup", {{"output", file.string()}}).contains("error"))
            qFatal("no backup");
        return file;
    }

    Json restore(const Path& file)
    {
        const auto quiet = [](auto&&...) {};
        Json result = restoreLog(paths, file, [this] { log.reset(); }, quiet, now);
        reopen();
        return result;
    }

    ApiFixture api{*this};
    AuditApi reads{loop, api.server, *log};
    Settings settings{paths};
    AuditStatus status;
    std::set<std::string> running;
    std::optional<Retention> retention{std::in_place, loop,   reads,
                                       settings,      status, [this] { return running; }};
};

} // namespace

class RemovalTest final : public QObject {
    Q_OBJECT
private slots:
    void initTestCase() { qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:"); }

    void erasesWhatIsSelected_data()
    {
        QTest::addColumn<QString>("params");
        QTest::addColumn<QString>("left");
        const QString all = "a Ada%20Byron b c";
        QTest::newRow("sandbox") << R"({"sandbox": "blog"})" << "a Ada%20Byron - -";
        QTest::newRow("pattern") << R"({"pattern": "ada byr.n"})" << "a - - c";
        QTest::newRow("both") << R"({"pattern": "byron", "sandbox": "blog"})"
                              << "a Ada%20Byron - c";
        QTest::newRow("user") << R"({"user": "Grace"})" << "a Ada%20Byron b -";
        QTest::newRow("text") << R"({"text": "%20b"})" << "a - b c";
        QTest::newRow("text, as two words") << R"({"text": "ada byron"})" << "a Ada%20Byron - c";
        QTest::newRow("not the schema") << R"({"pattern": "2026|success|argv"})" << all;
        QTest::newRow("dry run") << R"({"sandbox": "blog", "dry_run": true})" << all;
    }

    void erasesWhatIsSelected()
    {
        QFETCH(QString, params);
        QFETCH(QString, left);
        Engine engine;
        engine.add("shop", "a");
        engine.add("shop", "Ada%20Byron");
        Event event = eventIn("blog", "b");
        event.inputParams = R"({"argv": ["echo", "Ada", "Byron"]})";
        engine.log->append(event);
        event = eventIn("blog", "c");
        event.approvalBy = "webhook:grace";
        engine.log->append(event);

        const Json result = engine.api.call("audit.erase", parseJson(params.toStdString()));

        QCOMPARE(engine.names(), left);
        QCOMPARE(result.at("events").get<int>(), params.contains("dry") ? 2 : left.count('-'));
        QCOMPARE(engine.problem(), "");
        const QString record = shown(engine.stored({.source = "user"})).toLower();
        QCOMPARE(record.count("audit.erase"), left.contains('-') ? 1 : 0);
        QVERIFY2(!record.contains("byr") && !record.contains("grace") && !record.contains("%20"),
                 qPrintable(record));
    }

    void refusesAnErasureThatCouldMeanEverything()
    {
        Engine engine;
        engine.add("shop", "a");
        for (const char* params :
             {"{}", R"({"before": 9})", R"({"pattern": "x*"})", "{\"pattern\": \"(\"}",
              R"({"user": " "})", "{\"sandbox\": \"\"}", R"({"sandbox": "shpo"})"})
            QVERIFY2(engine.api.call("audit.erase", parseJson(params)).contains("error"), params);
        QCOMPARE(engine.names(), "a");
    }

    void namesWhatStaysInTheClear()
    {
        Engine engine;
        engine.add("for-ada", "a");
        QCOMPARE(shown(engine.api.call("audit.erase", {{"pattern", "Ada"}})["clear_names"]),
                 R"(["for-ada"])");
    }

    void erasedBytesLeaveTheDatabaseAndItsWal()
    {
        Engine engine;
        // More than one chunk, in runs both short and long.
        for (int number = 0; number < 2300; ++number)
            engine.add(number < 400 && number % 3 == 0 ? "shop" : "blog", std::to_string(number));
        engine.commit();
        std::vector<QByteArray> parts;
        {
            Snapshot log{engine.log->source()};
            for (std::int64_t seq = 2; seq <= 2300; seq += 21) {
                const SealedPayload sealed = sealedPayload(log.database(), seq).value();
                for (const std::string& part : {sealed.salt, sealed.bytes.substr(20, 16)})
                    parts.push_back(QByteArray::fromStdString(part));
            }
        }
        const auto partsIn = [&parts](const QByteArray& bytes) {
            return std::ranges::count_if(parts,
                                         [&](const auto& part) { return bytes.contains(part); });
        };
        QCOMPARE(partsIn(engine.bytes()), std::ssize(parts));
        // An agent goes on, and a reader holds the old pages until the last chunk is committed.
        std::optional<Snapshot> reader{engine.log->source()};
        Timer letGo{engine.loop};
        engine.log->onEvent([&](const Logged& event) {
            if (event.leaf.action != eraseAction)
                return;
            engine.add("blog", "later");
            if (event.json()["input_params"]["events"] < maxRemovedEvents)
                letGo.start(Duration{50}, [&reader] { reader.reset(); });
        });

        QCOMPARE(shown(engine.api.call("audit.erase", {{"sandbox", "blog"}})["events"]), "2166");

        QVERIFY(!reader);
        QCOMPARE(partsIn(engine.bytes()), 0);
        engine.commit();
        QCOMPARE(engine.names().count("later"), 2);
        QCOMPARE(engine.problem(), "");
    }

    void archivesThenErasesThenPrunes()
    {
        Engine engine;
        const Path archive = engine.home / "old";
        QCOMPARE(shown(engine.prune()["error"]), "invalid_input");
        engine.configure("payloads = '90d'\nevents = '1y'\narchive = '" + archive.string() + "'");
        for (const char* name : {"a", "b", "c"}) {
            engine.add("shop", name);
            engine.now += days{200};
        }
        engine.now -= days{150};
        QCOMPARE(shown(engine.api.call("audit.prune", {{"dry_run", true}})["erased"]), "1");
        QVERIFY(!fs::exists(archive));

        const Json first = engine.prune();
        QCOMPARE(engine.names(), "- c");
        QCOMPARE(engine.problem(), "");
        QCOMPARE(verifyExport(first["archive"].get<std::string>()).events, 2);
        CORDON_CONTAINS(shown(readFile(first["archive"].get<std::string>())), "\"name\":\"b\"");

        const std::size_t events = engine.stored().size();
        QVERIFY(engine.prune()["archive"].is_null());
        QCOMPARE(engine.stored().size(), events);

        engine.now += days{400};
        const std::string second = engine.prune()["archive"];
        QVERIFY(verifyExport(second).ok());
        CORDON_CONTAINS(shown(readFile(second)), "\"name\":\"c\"");
        QCOMPARE(engine.names(), "");
        QCOMPARE(engine.problem(), "");
    }

    void nothingGoesIfTheArchiveFails()
    {
        Engine engine;
        writeFile(engine.home / "file", "");
        engine.add("shop", "a");
        engine.commit();
        engine.now += days{2};
        engine.retention.emplace(
            engine.loop, engine.reads, engine.settings, engine.status,
            [] { return std::set<std::string>{}; }, Duration::zero());
        engine.configure("events = '1d'\narchive = '" + (engine.home / "file/old").string() + "'");
        QString failure;
        engine.log->onEvent(
            [&](const Logged& event) { failure += shown(event.json()["result"]["output"]); });

        engine.await([&] { return !failure.isEmpty(); });

        CORDON_CONTAINS(failure, "nothing was removed, since the archive failed");
        QCOMPARE(engine.names(), "a");
    }

    void keepsWhatARunOrItsUndoNeeds()
    {
        Engine engine;
        engine.configure("payloads = '1d'\nevents = '30d'");
        engine.add("shop", "a");
        engine.add("shop", "b", "process.exec");
        engine.add("blog", "c");
        engine.running = {"id-shop"};
        beginUndoRecord(engine.paths, eventIn("shop").subject, engine.home);
        engine.now += days{40};
        QCOMPARE(shown(engine.prune()["kept_for"]), R"(["shop"])");
        QCOMPARE(engine.names(), "a b -");
        engine.running.clear();
        engine.prune();
        QCOMPARE(engine.names(), "a - -");
        removeTree(engine.paths.data / "undo");
        engine.prune();
        QCOMPARE(engine.names(), "");
        QCOMPARE(engine.problem(), "");
    }

    void aWrongClockWipesNothing()
    {
        Engine engine;
        engine.configure("payloads = '90d'");
        const TimePoint right = engine.now;
        for (const int offset : {4000, 0, -4000}) {
            engine.now = right + days{offset};
            engine.add("shop", "a");
        }
        engine.now = right;
        QCOMPARE(shown(engine.api.call("audit.prune")["erased"]), "0");
        engine.now += days{3000};
        QCOMPARE(shown(engine.api.call("audit.prune")["error"]), "conflict");
        engine.now += days{6};
        QCOMPARE(shown(engine.api.call("audit.prune")["error"]), "conflict");
        QCOMPARE(engine.names(), "a a a");
        engine.now += days{1};
        QCOMPARE(shown(engine.api.call("audit.prune")["erased"]), "3");
    }

    void refusesUnclearSettings()
    {
        Engine engine;
        const auto refusal = [&](const char* text) {
            return failureOf([&] { engine.configure(text); });
        };
        CORDON_CONTAINS(refusal("payloads = '6m'"), "months as days");
        CORDON_CONTAINS(refusal("payloads = '0d'"), "audit.toml:2: retention.payloads");
        CORDON_CONTAINS(refusal("payloads = 90"), "\"90d\"");
        CORDON_CONTAINS(refusal("payloads = '2y'\nevents = '1y'"), "longer than events");
        CORDON_CONTAINS(refusal("events = '1y'\narchive = 'old'"), "starts with /");
        QVERIFY(parseAge("7 Years") == days{2557});
    }

    void restoreErasesAgainAndKeepsThePresentLog()
    {
        Engine engine;
        engine.add("shop", "a");
        engine.add("blog", "b");
        writeFile(makePrivateFolder(auditFolder(engine.paths) / "more") / "cursor", "2");
        const Path backup = engine.backUp();
        QVERIFY(fs::status(backup).permissions()
                == (fs::perms::owner_read | fs::perms::owner_write));
        engine.add("blog", "c");
        engine.api.call("audit.erase", {{"sandbox", "blog"}});
        engine.configure("payloads = '1d'");
        engine.now += days{2};
        engine.prune();
        writeFile(auditFolder(engine.paths) / "more/cursor", "6");

        const Json result = engine.restore(backup);

        QCOMPARE(engine.names(), "a -");
        QCOMPARE(engine.problem(), "");
        QCOMPARE(readFile(auditFolder(engine.paths) / "more/cursor"), "2");
        QVERIFY(fs::exists(Path{result["set_aside"].get<std::string>()} / "log.db"));
        const Json record = engine.stored().back();
        QCOMPARE(shown(record["action"]), "audit.restore");
        QCOMPARE(shown(record["input_params"]["replaced"]["events"]), "6");
    }

    void restoresOverAnotherMachinesLog()
    {
        Engine there;
        there.add("shop", "a");
        Engine here;
        here.add("shop", "b");
        here.api.call("audit.erase", {{"sandbox", "shop"}});
        const Json result = here.restore(there.backUp());
        QCOMPARE(here.names(), "a");
        QCOMPARE(here.problem(), "");
        QVERIFY(result["signer"] != result["replaced"]["signer"]);
    }

    void refusesABadBackupAndChangesNothing()
    {
        Engine engine;
        engine.add("shop", "a");
        const std::string good = readFile(engine.backUp());
        const auto refusal = [&](const std::string& bytes) {
            writeFile(engine.home / "bad", bytes);
            return failureOf([&] { engine.restore(engine.home / "bad"); });
        };
        const auto with = [&](const std::string& old, const std::string& other) {
            return std::string{good}.replace(good.find(old), old.size(), other);
        };
        CORDON_CONTAINS(refusal(""), "is not a file that");
        CORDON_CONTAINS(refusal(good.substr(0, good.size() / 2)), "cut short");
        CORDON_CONTAINS(refusal(good + '\n'), "checksum");
        CORDON_CONTAINS(refusal(with("file.write", "file.wrote")), "checksum");
        CORDON_CONTAINS(refusal(with("log.db", "../../log.db")), "outside");
        CORDON_CONTAINS(refusal(with("\"version\":1", "\"version\":2")), "upgrade");
        QVERIFY(engine.log);
        QCOMPARE(shown(engine.stored().back()["action"]), "audit.backup");
        QVERIFY(!fs::exists(engine.paths.data / "restore-in-progress"));
    }

    void anAlteredLogReplacesNoBackup()
    {
        Engine engine;
        engine.add("shop", "a");
        const Path backup = engine.backUp();
        const std::string good = readFile(backup);
        engine.sql("UPDATE events SET action = 'file.read' WHERE seq = 1");
        QCOMPARE(shown(engine.api.call("audit.backup", {{"output", backup.string()}})["error"]),
                 "storage");
        QVERIFY(readFile(backup) == good);
    }
};

QTEST_GUILESS_MAIN(RemovalTest)
#include "RemovalTest.moc"
