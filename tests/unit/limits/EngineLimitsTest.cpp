// The limits on what a user configures, and on what a client asks of the engine.

#include "engine/approvals/Approvals.h"
#include "engine/audit/Anchors.h"
#include "engine/audit/AuditApi.h"
#include "engine/audit/AuditMethods.h"
#include "engine/audit/AuditStatus.h"
#include "engine/audit/UsageTotals.h"
#include "engine/config/RuleUse.h"
#include "engine/config/UserFile.h"
#include "engine/disks/Snapshots.h"
#include "engine/export/Jsonl.h"
#include "engine/fleet/Hosts.h"
#include "engine/forward/Collector.h"
#include "engine/notary/ProofMethods.h"
#include "engine/notary/ReceiptMethod.h"
#include "engine/policy/PolicyFile.h"
#include "engine/proof/CheckpointJson.h"
#include "engine/proof/Signer.h"
#include "engine/redact/Redaction.h"
#include "engine/sandbox/Spec.h"
#include "engine/secrets/SecretStore.h"
#include "engine/settings/Settings.h"
#include "engine/summary/HostsMethod.h"
#include "engine/undo/UndoMethods.h"
#include "tests/unit/audit/AuditFixture.h"
#include "tests/unit/developer/Folder.h"
#include "tests/unit/limits/Edge.h"
#include "tests/unit/undo/Bench.h"

#include <pthread.h>

using namespace cordon;
using namespace cordon::test;

namespace {

void readPolicy(const std::string& text)
{
    std::ignore = parseLayer("version = 1\n" + text, "policy.toml");
}

void readSpec(const char* key, const Json& value)
{
    std::ignore = parseSpec({{"workspace", "/shop"}, {"agent", "claude"}, {key, value}});
}

Json listOf(std::size_t count, const std::function<Json(std::size_t)>& item)
{
    Json list = Json::array();
    for (std::size_t number = 1; number <= count; ++number)
        list.push_back(item(number));
    return list;
}

struct Served : AuditFixture {
    Served()
    {
        addAuditMethods(reads, status);
        addHostsMethod(reads);
        addReceiptMethod(reads);
        addUsageMethods(api.server, worker, *log);
    }

    bool takes(const char* method, const char* key, const Json& value)
    {
        return !api.call(method, {{key, value}}).contains("error");
    }

    ApiFixture api{*this};
    Worker worker{loop, 1};
    AuditStatus status;
    AuditApi reads{loop, api.server, *log};
};

} // namespace

class EngineLimitsTest final : public QObject {
    Q_OBJECT
private slots:
    void specsAreBounded()
    {
        const auto name = [](std::size_t size) { readSpec("name", std::string(size, 'a')); };
        VERIFY_LIMIT(name, 63, "up to 63 letters");
        const auto mounts = [](std::size_t count) {
            readSpec("mounts", listOf(count, [](std::size_t number) {
                         return Json{{"host", "/data"}, {"guest", "/m" + std::to_string(number)}};
                     }));
        };
        VERIFY_LIMIT(mounts, 32, "at most 32 mounts");
        const auto ports = [](std::size_t count) {
            readSpec("host_ports",
                     listOf(count, [](std::size_t number) { return Json{{"host_port", number}}; }));
        };
        VERIFY_LIMIT(ports, 32, "at most 32 of the host's ports");
    }

    void snapshotsAreBounded()
    {
        const Folder home;
        const SandboxPlaces places{Paths::under(home.path), "0123456789ab"};
        const std::string manifest =
            dumpJson({{"version", 1}, {"taken_at", "2026-01-15T10:23:45.120Z"}});
        const auto name = [&](std::size_t count) {
            for (std::size_t number = 1; number < count; ++number)
                writeFile(makePrivateFolder(places.snapshots / std::to_string(number))
                              / "snapshot.json",
                          manifest);
            std::ignore = newSnapshotName(places, "");
        };
        VERIFY_LIMIT(name, 100, "at most 100 snapshots");
    }

    void hostsAreBounded()
    {
        // Each host has threads, whose unused stacks would count against a cap on data.
        pthread_attr_t small{};
        pthread_attr_init(&small);
        pthread_attr_setstacksize(&small, 1 << 20);
        QCOMPARE(pthread_setattr_default_np(&small), 0);
        pthread_attr_destroy(&small);

        const Folder home;
        const Paths paths = Paths::under(home.path);
        makePrivateFolder(paths.data);
        Loop loop;
        Hosts hosts{loop, paths};
        // Listing a host connects to nothing.
        const auto add = [&](std::size_t count) {
            while (hosts.all().size() < count)
                hosts.add(hosts.draft(
                    {"h" + std::to_string(hosts.all().size()), "qemu+ssh://host.test/session"}));
        };
        VERIFY_LIMIT(add, 64, "there can be 64 hosts");
    }

    void policyValuesAreBounded()
    {
        const auto glob = [](std::size_t size) {
            readPolicy("files.locked = ['" + std::string(size, 'a') + "']");
        };
        VERIFY_LIMIT(glob, 1024, "longer than 1024 bytes");
        const auto phrase = [](std::size_t size) {
            readPolicy("commands.deny = ['" + std::string(size, 'a') + "']");
        };
        VERIFY_LIMIT(phrase, 300, "from 1 to 300 characters");
        const auto regex = [](std::size_t size) {
            readPolicy("[[scan.pattern]]\nname = 'a'\nregex = '" + std::string(size, 'a') + "'");
        };
        VERIFY_LIMIT(regex, 2000, "longer than 2000 bytes");
        const auto patterns = [](std::size_t count) {
            readPolicy(numbered(count, "[[scan.pattern]]\nname = 'p%'\nregex = 'case-%'\n"));
        };
        VERIFY_LIMIT(patterns, 100, "at most 100 patterns");
        const auto days = [](std::size_t count) {
            readPolicy("limits.undo_age = '" + std::to_string(count) + "d'");
        };
        VERIFY_LIMIT(days, 3650, "at most ten years");
    }

    void certificatesAreBounded()
    {
        const Folder home;
        const auto read = [&](std::size_t size) {
            home.write("ca.pem", padded(readFile(CERTIFICATE), size, '\n'));
            std::ignore = readCertificateFile(home.path / "ca.pem");
        };
        VERIFY_LIMIT(read, 1 << 20, "larger than");
    }

    void settingsAreBounded()
    {
        AuditFixture audit;
        SecretStore secrets{audit.loop, audit.paths};
        Settings settings{audit.paths};
        AuditStatus status;
        const Redaction redaction{*audit.log, secrets, settings, status};
        settings.add("forward", [](const Field* tables) -> Settings::Apply {
            if (tables != nullptr)
                std::ignore = forward::readCollectors(*tables);
            return [] {};
        });

        const auto patterns = [&](std::size_t count) {
            settings.check(numbered(count, "[[redact.pattern]]\nname = 'p%'\nregex = 'case-%'\n"));
        };
        VERIFY_LIMIT(patterns, 100, "more than 100 patterns");
        const auto collectors = [&](std::size_t count) {
            settings.check(numbered(
                count, "[[forward]]\nname = 'c%'\ntype = 'syslog'\nurl = 'tls://logs.test'\n"));
        };
        VERIFY_LIMIT(collectors, 16, "more than 16 entries");
        const auto file = [&](std::size_t size) {
            makePrivateFolder(audit.paths.config);
            writeFile(settings.file(), std::string(size, '#'));
            settings.refresh();
        };
        VERIFY_LIMIT(file, 1 << 20, "larger than 1048576 bytes");
    }

    void editsAreBounded()
    {
        const Folder home;
        const UserFile file{home.path / "policy.toml"};
        const auto edit = [&](const char* key, const Json& value) {
            std::ignore = file.edited({{key, value}}, [](const std::string&) {});
        };
        const auto edits = [&](std::size_t count) {
            edit("edits", listOf(count, [](std::size_t number) {
                     return Json{
                         {"op", "set"}, {"table", "limits"}, {"key", "cpus"}, {"value", number}};
                 }));
        };
        VERIFY_LIMIT(edits, 32, "at most 32 edits");
        const auto text = [&](std::size_t size) { edit("text", std::string(size, '#')); };
        VERIFY_LIMIT(text, 256 << 10, "larger than 256KiB");
    }

    void theOlderUsesOfRulesAreForgotten()
    {
        LastUses uses;
        const auto note = [&](int number) {
            uses.note("network", "allow " + std::to_string(number),
                      TimePoint{} + std::chrono::seconds{number});
        };
        for (int number = 1; number <= 20'000; ++number)
            note(number);
        QVERIFY(uses.find("network", "allow 1"));
        note(20'001);
        QVERIFY(!uses.find("network", "allow 10000"));
        QVERIFY(uses.find("network", "allow 10001"));
    }

    void jsonNestingIsBounded()
    {
        const auto parse = [](std::size_t depth) {
            std::ignore = parseJson(std::string(depth, '[') + std::string(depth, ']'));
        };
        VERIFY_LIMIT(parse, 64, "deeper than 64 levels");
    }

    void aClientThatDoesNotReadIsDropped()
    {
        Loop loop;
        auto ends = makeSocketPair();
        bool closed = false;
        Peer peer{loop, std::move(ends.first), {[](const Call&) {}, [&closed] { closed = true; }}};
        const Json news{{"text", std::string(1 << 20, 'x')}};
        for (int count = 0; count < 63; ++count)
            peer.notify("news", news);
        QVERIFY(peer.stream().queued() > 60U << 20);
        for (int count = 0; count < 4; ++count)
            peer.notify("news", news);
        QVERIFY(loop.runUntil([&closed] { return closed; }, std::chrono::seconds{60}));
    }

    void anEventsLabelsAreCut()
    {
        AuditFixture audit;
        for (const std::size_t size : {1024U, 1025U}) {
            Event event = eventIn("shop");
            event.resourceType.assign(size, 'x');
            audit.log->append(event);
        }
        audit.commit();
        const std::vector<Json> stored = audit.stored();
        const QString whole(1024, 'x');
        QCOMPARE(shown(stored.at(0).at("resource").at("type")), whole);
        QCOMPARE(shown(stored.at(1).at("resource").at("type")), whole + "[+1 bytes]");
    }

    void queriesAreBounded()
    {
        Served audit;
        const auto page = [&](std::size_t count) {
            return audit.takes("audit.list", "limit", count);
        };
        VERIFY_EDGE(page, 1000);
        const auto buckets = [&](std::size_t count) {
            return audit.takes("audit.activity", "buckets", count);
        };
        VERIFY_EDGE(buckets, 1000);
        const auto text = [&](std::size_t size) {
            return audit.takes("audit.list", "text", std::string(size, 'a'));
        };
        VERIFY_EDGE(text, 1024);
        const auto actions = [&](std::size_t count) {
            return audit.takes("audit.list", "action", std::vector<std::string>(count, "git.push"));
        };
        VERIFY_EDGE(actions, 100);
    }

    void totalsSayThatThereAreMore()
    {
        Served audit;
        const auto add = [&](int count, const char* action) {
            for (int number = 0; number < count; ++number) {
                Event event =
                    eventIn("box" + std::to_string(number), "host" + std::to_string(number));
                event.action = action;
                audit.log->append(event);
            }
            audit.commit();
        };
        add(1001, "network.connect");
        const Json hosts = audit.api.call("audit.hosts");
        QCOMPARE(hosts.at("hosts").size(), 1000U);
        QVERIFY(hosts.at("more") == true);
        add(10'001, "model.usage");
        const Json usage = audit.api.call("usage.list");
        QCOMPARE(usage.at("usage").size(), 10'000U);
        QVERIFY(usage.at("more") == true);
    }

    void changesSayThatThereAreMore()
    {
        Bench bench;
        bench.start();
        for (int number = 0; number < 6; ++number)
            bench.write(std::to_string(number), std::string(220 << 10, 'x'));
        Served audit;
        addUndoMethods(audit.api.server, audit.worker, bench.paths, *audit.log, {});
        for (const int offset : {0, 1}) {
            const Json page = audit.api.call(
                "changes.list", {{"sandbox", "shop"}, {"diffs", true}, {"offset", offset}});
            QCOMPARE(page.at("changes").size(), 5U);
            QVERIFY(page.at("more") == (offset == 0));
        }

        for (int count = 2; count <= 501; ++count) {
            beginUndoRecord(bench.paths, {std::to_string(count), "other"}, bench.root);
            if (count < 500)
                continue;
            const Json listed = audit.api.call("changes.runs");
            QCOMPARE(listed.at("runs").size(), 500U);
            QVERIFY(listed.at("more") == (count > 500));
        }
    }

    void aPromptsDetailIsBounded()
    {
        AuditFixture audit;
        std::optional<Answer> answer;
        Approvals approvals{audit.loop, *audit.log, audit.paths, audit.clock};
        const auto isShown = [&](std::size_t size) {
            const std::size_t before = approvals.pending().size();
            approvals.ask({.subject = eventIn("shop").subject,
                           .action = "file.write",
                           .resourceType = "file",
                           .resourceName = std::to_string(size),
                           .detail = std::string(size, 'x')},
                          [&answer](const Answer& given) { answer = given; });
            return approvals.pending().size() > before;
        };
        VERIFY_EDGE(isShown, 256 << 10);
        audit.await([&answer] { return answer.has_value(); });
        QVERIFY(answer->status == ApprovalStatus::Denied && answer->id.empty());
    }

    void aReceiptCountsWhatItLeavesOut()
    {
        Served audit;
        const auto receiptOf = [&](const std::string& sandbox, int files, std::size_t nameBytes) {
            for (int number = 0; number < files; ++number)
                audit.log->append(eventIn(sandbox, padded(std::to_string(number), nameBytes, 'x')));
            audit.commit();
            return audit.api.call("audit.receipt", {{"sandbox", sandbox}}).at("receipt");
        };
        const Json many = receiptOf("many", 1001, 10);
        QCOMPARE(many.at("files").at("rows").size(), 1000U);
        QVERIFY(many.at("files").at("more") == 1);
        const Json large = receiptOf("large", 800, 4000);
        QVERIFY(dumpJson(large).size() <= 3U << 20);
        QVERIFY(large.at("files").at("more") == 800 - large.at("files").at("rows").size());
    }

    void anExportReachesTheLastCheckpointsGivenOut()
    {
        AuditFixture audit;
        for (const char* sandbox : {"shop", "other", "other"})
            audit.log->append(eventIn(sandbox));
        audit.commit();
        const PublicCheckpoint first{Snapshot{audit.log->source()}.head(),
                                     ownPublicKey(audit.paths)};
        writeFile(audit.home / "kept", dumpJson(toJson(first)));
        recordHandedOut(audit.paths, first.checkpoint.size);
        for (int count = 0; count < 200; ++count)
            audit.log->append(eventIn("other"));
        audit.commit();

        const auto verdict = [&] {
            Snapshot log{audit.log->source()};
            ExportFile output{audit.paths, audit.home / "export.jsonl"};
            writeJsonl(log, {.sandbox = "shop"}, output, audit.now);
            output.publish();
            const Json params{{"file", (audit.home / "export.jsonl").string()},
                              {"checkpoint", (audit.home / "kept").string()}};
            return verifyAsAsked(
                {std::make_shared<const Json>(params), audit.log->source(), audit.now});
        };
        for (int size = 101; size < 200; ++size)
            recordHandedOut(audit.paths, size);
        QVERIFY(verdict().at("checkpoints").at("matching") == 1);
        recordHandedOut(audit.paths, 200);
        CORDON_CONTAINS(shown(verdict().at("problem")), "the export leaves out");
    }
};

QTEST_GUILESS_MAIN(EngineLimitsTest)
#include "EngineLimitsTest.moc"
