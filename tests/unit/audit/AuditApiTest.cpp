#include "engine/audit/AuditMethods.h"
#include "engine/audit/Export.h"
#include "engine/audit/ExportFormat.h"
#include "engine/audit/Verify.h"
#include "tests/unit/audit/AuditFixture.h"

#include <QTest>

#include <sys/stat.h>

using namespace cordon;
namespace fs = std::filesystem;

namespace {

using Lines = std::vector<std::string>;

/// Sandbox "a" has events 2, 5, 8 and 11; "b" has the other nine. Event 5 is a violation.
struct Served : AuditFixture {
    Served()
    {
        addAuditMethods(api.server, worker, *log);
        for (int number = 1; number <= 13; ++number) {
            Event event = eventIn(number % 3 == 2 ? "a" : "b", "file" + std::to_string(number));
            event.violation = number == 5 ? Violation::FileWrite : Violation::None;
            log->append(event);
        }
    }

    Lines exported(const std::string& sandbox)
    {
        commit();
        exportJsonl(paths, sandbox, file, now);
        return split(readFile(file), '\n');
    }

    [[nodiscard]] QString problemOf(const Lines& lines) const
    {
        writeFile(file, join(lines, "\n"));
        return QString::fromStdString(verifyExport(file).problem);
    }

    QString listed(const Json& params)
    {
        const Json page = api.call("audit.list", params);
        QStringList numbers;
        for (const Json& event : page.at("events"))
            numbers << shown(event.at("seq"));
        return numbers.join(' ') + (page.at("more") == true ? " more" : "");
    }

    Path file = home / "export.jsonl";
    ApiFixture api{*this};
    Worker worker{loop, 2};
};

void replaceIn(std::string& line, const std::string& old, const std::string& replacement)
{
    line.replace(line.find(old), old.size(), replacement);
}

/// Makes the chain fit again, as anyone can. With a key, signs it anew as well.
Lines rechained(Lines lines, const SigningKey* key = nullptr)
{
    std::string chain;
    for (std::string& line : lines) {
        std::string signature = fromHex(parseJson(line).at("proof").value("signature", ""));
        line.resize(line.rfind(jsonl::chainMark));
        chain = jsonl::nextChain(chain, line);
        if (key != nullptr && !signature.empty())
            signature = key->sign(jsonl::sealMessage(chain));
        line += jsonl::ending(chain, signature);
    }
    return lines;
}

} // namespace

class AuditApiTest final : public QObject {
    Q_OBJECT
private slots:
    void listsWhatWasAppendedBefore()
    {
        Served audit;
        QCOMPARE(audit.listed({{"sandbox", "a"}}), "2 5 8 11");
        QCOMPARE(audit.listed({{"sandbox", "id-a"}, {"after", 2}, {"limit", 2}}), "5 8 more");
        QCOMPARE(audit.listed({{"sandbox", "a"}, {"after", 5}, {"limit", 2}}), "8 11");
        QCOMPARE(audit.listed({{"newest_first", true}, {"before", 4}}), "3 2 1");
        QCOMPARE(audit.listed({{"violations", true}}), "5");
        QCOMPARE(audit.listed({{"violations", true}, {"sandbox", "b"}}), "");
        QCOMPARE(audit.listed({{"sandbox", "a' OR ''='"}}), "");
    }

    void refusesBadParameters_data()
    {
        QTest::addColumn<QString>("method");
        QTest::addColumn<QString>("params");
        QTest::newRow("no events") << "list" << R"({"limit": 0})";
        QTest::newRow("too many") << "list" << R"({"limit": 1001})";
        QTest::newRow("fraction") << "list" << R"({"after": 1.5})";
        QTest::newRow("empty name") << "list" << R"({"sandbox": ""})";
        QTest::newRow("not a flag") << "list" << R"({"violations": "yes"})";
        QTest::newRow("no width") << "activity" << R"({"bucket_seconds": 0})";
        QTest::newRow("endless") << "activity" << R"({"buckets": 18446744073709551615})";
        QTest::newRow("relative") << "verify" << R"({"file": "x"})";
        QTest::newRow("no output") << "export" << R"({"format": "jsonl"})";
    }

    void refusesBadParameters()
    {
        QFETCH(QString, method);
        QFETCH(QString, params);
        Served audit;
        const Json result =
            audit.api.call("audit." + method.toStdString(), parseJson(params.toStdString()));
        QCOMPARE(shown(result.at("error")), "invalid_input");
    }

    void endsAPageBeforeItOutgrowsAMessage()
    {
        Served audit;
        for (int count = 0; count < 12; ++count)
            audit.log->append(eventIn("big", std::string(64 << 10, '\x01')));
        QCOMPARE(audit.listed({{"sandbox", "big"}}), "14 15 16 17 18 19 20 more");
    }

    void countsActivityAndStreamsEvents()
    {
        Served audit;
        audit.commit();
        audit.api.call("events.subscribe");
        audit.now += std::chrono::seconds{20};
        audit.log->append(eventIn("a"));

        const Json result = audit.api.call(
            "audit.activity", {{"sandbox", "a"}, {"bucket_seconds", 10}, {"buckets", 3}});
        QCOMPARE(shown(result.at("buckets")), shown(parseJson(R"([
            {"start": "2026-01-15T10:23:40.000Z", "events": 4, "violations": 1},
            {"start": "2026-01-15T10:23:50.000Z", "events": 0, "violations": 0},
            {"start": "2026-01-15T10:24:00.000Z", "events": 1, "violations": 0}])")));
        QVERIFY(audit.api.notified == audit.stored({.after = 13}));
    }

    void readsAndWarnsWhileCommitsFail()
    {
        Served audit;
        audit.commit();
        audit.breakWrites();
        audit.log->append(eventIn("a"));
        QCOMPARE(audit.listed({{"sandbox", "a"}}), "2 5 8 11");
        CORDON_CONTAINS(shown(audit.api.notified.at(0).at("step")), "cannot be written");
        audit.mendWrites();
    }

    void anObserverCannotTouchFiles()
    {
        Served audit;
        audit.api.call("engine.hello", {{"role", "observer"}});
        const Json params{{"output", audit.file.string()}, {"file", audit.file.string()}};
        QCOMPARE(shown(audit.api.call("audit.export", params).at("error")), "forbidden");
        QCOMPARE(shown(audit.api.call("audit.verify", params).at("error")), "forbidden");
    }

    void everyLineIsAnInertEvent()
    {
        Served audit;
        Event event = eventIn("a", "\x1b[2J\xe2\x80\xae\xff\n,\"proof\":,\"chain\":");
        event.subject.id = "a later sandbox of the same name";
        event.inputParams = R"({"a": 0.1, "chain": 1, "proof": {"seal": 1}})";
        audit.log->append(event);
        const Lines lines = audit.exported("a");

        std::vector<Json> events;
        for (const std::string& line : lines) {
            QCOMPARE(printable(line), line);
            events.emplace_back(parseJson(line)).erase("proof");
        }
        QCOMPARE(events.size(), 5U);
        QVERIFY(events == audit.stored({.sandbox = "a"}));
        QCOMPARE(audit.problemOf(lines), "");
    }

    void saysWhoSigned()
    {
        Served audit;
        Served other;
        const std::string file = audit.file;
        QCOMPARE(shown(audit.api.call("audit.export", {{"output", file}}).at("events")), "13");

        const Json here = audit.api.call("audit.verify", {{"file", file}});
        const Json there = other.api.call("audit.verify", {{"file", file}});
        QVERIFY(here.at("ok") == true && here.at("own_key") == true);
        QVERIFY(there.at("ok") == true && there.at("own_key") == false);
        QVERIFY(there.at("signer") == audit.api.call("audit.verify").at("signer"));
    }

    void anyChangedMovedOrRemovedLineFails_data()
    {
        QTest::addColumn<QString>("sandbox");
        QTest::newRow("whole log") << "";
        QTest::newRow("one sandbox") << "a";
    }

    void anyChangedMovedOrRemovedLineFails()
    {
        QFETCH(QString, sandbox);
        Served audit;
        const Lines intact = audit.exported(sandbox.toStdString());
        QCOMPARE(audit.problemOf(intact), "");
        CORDON_CONTAINS(audit.problemOf({}), "no events");
        for (std::size_t index = 0; index < intact.size(); ++index) {
            const auto offset = static_cast<std::ptrdiff_t>(index);
            const bool last = index + 1 == intact.size();
            const QString place = QString{"line %1: "}.arg(index + 1);
            Lines lines = intact;
            replaceIn(lines[index], "success", "failed");
            CORDON_CONTAINS(audit.problemOf(lines), place + "event");
            CORDON_CONTAINS(audit.problemOf(rechained(lines)), "signature does not match");
            lines.erase(lines.begin() + offset);
            CORDON_CONTAINS(audit.problemOf(lines), last ? "end was removed" : place);
            lines = intact;
            lines.insert(lines.begin() + offset, intact[index]);
            CORDON_CONTAINS(audit.problemOf(lines), QString{"line %1: "}.arg(index + 2));
            lines = intact;
            std::swap(lines[index], lines[last ? 0 : index + 1]);
            CORDON_CONTAINS(audit.problemOf(lines), "removed or moved");
        }
    }

    void anyChangedByteOfTheLastLineFails()
    {
        Served audit;
        Lines lines = audit.exported("a");
        for (char& byte : lines.back()) {
            byte ^= 1;
            QVERIFY2(!audit.problemOf(lines).isEmpty(), lines.back().c_str());
            byte ^= 1;
        }
    }

    void evenTheKeyCannotPassOffOtherEventsUnderACheckpoint()
    {
        Served audit;
        const SigningKey key = loadAuditKey(audit.paths);
        const Lines intact = audit.exported("a");
        Lines lines = intact;
        replaceIn(lines[1], "file5", "file6");
        CORDON_CONTAINS(audit.problemOf(rechained(lines, &key)), "do not match the log's");
        lines = {intact[0], intact[1], intact[3]};
        replaceIn(lines[2], "\"line\":4", "\"line\":3");
        CORDON_CONTAINS(audit.problemOf(rechained(lines, &key)), "same sandbox is missing");
        lines = intact;
        replaceIn(lines[3], "\"sandbox\":\"a\"", "\"sandbox\":null");
        CORDON_CONTAINS(audit.problemOf(rechained(lines, &key)), "leaves events out");
    }

    void lineEndsAndBlankLinesDoNotMatter()
    {
        Served audit;
        const Lines lines = audit.exported("a");
        QCOMPARE(audit.problemOf({"\xEF\xBB\xBF" + join(lines, "\r\n \r\n") + "\r\n\n"}), "");
        QCOMPARE(verifyExport(audit.file).events, 4);
    }

    void aReleasedExportStillVerifies()
    {
        const Verification found = verifyExport(QFINDTESTDATA("export-1.jsonl").toStdString());
        QCOMPARE(found.problem, "");
        QCOMPARE(found.sandbox, "a");
    }

    void namesWhyAFileIsNoExport()
    {
        Served audit;
        Lines lines = audit.exported("a");
        CORDON_CONTAINS(audit.problemOf({dumpJson(audit.stored().at(0))}), "has no proof");
        CORDON_CONTAINS(audit.problemOf({std::string{"\xFF\xFE{\0", 4}}), "UTF-16");
        CORDON_CONTAINS(audit.problemOf({join(lines, "\r")}), "must end in LF or CRLF");
        CORDON_CONTAINS(audit.problemOf({std::string(5 << 20, 'x')}), "longer than 4 MiB");
        replaceIn(lines[0], "\"version\":1", "\"version\":2");
        CORDON_CONTAINS(failureOf([&] { (void)audit.problemOf(lines); }), "upgrade Cordon");

        const auto errorFor = [&audit](const Path& file) {
            return shown(audit.api.call("audit.verify", {{"file", file.string()}}).at("error"));
        };
        QCOMPARE(mkfifo((audit.home / "pipe").c_str(), 0600), 0);
        QCOMPARE(errorFor(audit.home / "pipe"), "invalid_input");
        QCOMPARE(errorFor(audit.home / "absent"), "not_found");
        QCOMPARE(errorFor(auditDatabaseFile(audit.paths)), "invalid_input");
    }

    void aRefusedExportChangesNothing()
    {
        Served audit;
        writeFile(audit.file, "earlier");
        fs::create_directory_symlink(audit.paths.data, audit.home / "state");
        fs::create_symlink(audit.file, audit.home / "link");
        const auto errorFor = [&audit](const Path& output, Json params = Json::object()) {
            params["output"] = output.string();
            return shown(audit.api.call("audit.export", params).at("error"));
        };
        const auto entries = [&audit] {
            return std::distance(fs::directory_iterator{audit.home}, {});
        };
        const auto before = entries();

        QCOMPARE(errorFor(auditDatabaseFile(audit.paths)), "forbidden");
        QCOMPARE(errorFor(audit.home / "state/audit/signing-key.pem"), "forbidden");
        QCOMPARE(errorFor(audit.home / "link"), "invalid_input");
        QCOMPARE(errorFor(audit.home), "invalid_input");
        QCOMPARE(errorFor(audit.home / "absent/export.jsonl"), "invalid_input");
        QCOMPARE(errorFor(audit.file, {{"format", "xml"}}), "invalid_input");
        QCOMPARE(errorFor(audit.file, {{"sandbox", "c"}}), "not_found");
        audit.sql("DELETE FROM events WHERE seq = 11; UPDATE events SET action = '' WHERE seq = 4");
        QCOMPARE(errorFor(audit.file), "storage");
        QCOMPARE(errorFor(audit.file, {{"sandbox", "a"}}), "storage");
        QCOMPARE(errorFor(audit.file, {{"sandbox", "b"}}), "storage");

        QCOMPARE(readFile(audit.file), "earlier");
        QCOMPARE(entries(), before);
    }
};

QTEST_APPLESS_MAIN(AuditApiTest)
#include "AuditApiTest.moc"
