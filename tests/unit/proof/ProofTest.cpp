#include "engine/proof/ExportFormat.h"
#include "engine/proof/Payload.h"
#include "engine/proof/Verify.h"
#include "tests/unit/proof/Proved.h"

#include <fcntl.h>
#include <sys/stat.h>

using namespace cordon;
namespace fs = std::filesystem;

namespace {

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

Lines resigned(const Proved& audit, const Lines& lines)
{
    const SigningKey key = loadAuditKey(audit.paths);
    return rechained(lines, &key);
}

} // namespace

class ProofTest final : public QObject {
    Q_OBJECT
private slots:
    void everyLineIsAnInertEvent()
    {
        Proved audit;
        Event event = eventIn("a", "\x1b[2J\xe2\x80\xae\xff\n,\"proof\":,\"chain\":\\");
        event.subject.id = "a later \"sandbox\" of the same name: caf\xc3\xa9\\";
        event.inputParams = R"({"a": 0.1, "chain": 1, "proof": {"seal": 1}, "seq": 2})";
        audit.log->append(event);
        audit.remove({.erased = {{5, 5}}});
        const Lines lines = audit.exported({.sandbox = "a"});

        std::vector<Json> events;
        for (const std::string& line : lines) {
            QCOMPARE(printable(line), line);
            events.emplace_back(parseJson(line)).erase("proof");
        }
        QCOMPARE(events.size(), 5U);
        QVERIFY(events == audit.stored({.sandbox = "a"}));
        QCOMPARE(audit.problemOf(lines), "null");
        QCOMPARE(audit.runScript(lines).status, 0);
    }

    void bothVerifiersSayWhatAnExportHolds_data()
    {
        QTest::addColumn<int>("selection");
        QTest::addColumn<bool>("erase");
        QTest::addColumn<int>("prune");
        QTest::addColumn<QString>("expected");
        QTest::newRow("whole") << 0 << false << 0 << R"(log true 13 0 0 ["end"])";
        QTest::newRow("whole, erased") << 0 << true << 0 << R"(log true 14 4 0 ["end"])";
        QTest::newRow("whole, pruned") << 0 << true << 5 << R"(log false 10 2 5 ["end"])";
        QTest::newRow("by name") << 1 << false << 0 << R"(sandbox true 4 0 0 ["end","namesakes"])";
        QTest::newRow("by id, erased")
            << 2 << true << 0 << R"(sandbox true 4 2 0 ["end","erasure"])";
        QTest::newRow("by id, others pruned") << 2 << false << 1 << R"(sandbox true 4 0 0 ["end"])";
        QTest::newRow("by id, pruned")
            << 2 << false << 6 << R"(sandbox false 2 0 2 ["end","pruning"])";
        QTest::newRow("violations") << 3 << false << 3 << R"(filtered false 1 0 0 ["selection"])";
        QTest::newRow("text") << 4 << false << 0 << R"(filtered false 2 0 0 ["selection"])";
        QTest::newRow("archive") << 5 << true << 2
                                 << R"(filtered false 4 3 0 ["selection","erasure"])";
    }

    void bothVerifiersSayWhatAnExportHolds()
    {
        QFETCH(int, selection);
        QFETCH(bool, erase);
        QFETCH(int, prune);
        QFETCH(QString, expected);
        const std::vector<EventFilter> filters{{},
                                               {.sandbox = "a"},
                                               {.sandbox = "id-a"},
                                               {.violationsOnly = true},
                                               {.text = "FILE1", .after = 11, .newestFirst = true},
                                               {.after = 3, .before = 8}};
        Proved audit;
        if (erase)
            audit.remove({.erased = {{4, 6}, {11, 11}}});
        if (prune != 0)
            audit.remove({.prunedThrough = prune});
        Lines lines = audit.exported(filters.at(static_cast<std::size_t>(selection)));

        const Json verdict = audit.verdictOf(lines);
        QCOMPARE(membersOf(verdict, "problem scope complete events erased pruned signers_word"),
                 "null " + expected);
        QCOMPARE(QString::fromStdString(trimmed(audit.runScript(lines).output)),
                 "OK " + membersOf(verdict, "events signer"));
        replaceIn(lines[0], "shop", "shoe");
        QCOMPARE(audit.runScript(rechained(lines)).status, 1);
    }

    void namesTheFirstEventThatWasTamperedWith_data()
    {
        QTest::addColumn<QString>("sandbox");
        QTest::newRow("whole log") << "";
        QTest::newRow("one sandbox") << "a";
    }

    void namesTheFirstEventThatWasTamperedWith()
    {
        QFETCH(QString, sandbox);
        Proved audit;
        const Lines intact = audit.exported({.sandbox = sandbox.toStdString()});
        const auto name = [&intact](std::size_t index) {
            return "event " + shown(parseJson(intact.at(index)).at("seq"));
        };
        CORDON_CONTAINS(audit.problemOf({}), "no events");
        for (std::size_t index = 0; index < intact.size(); ++index) {
            const auto offset = static_cast<std::ptrdiff_t>(index);
            const bool last = index + 1 == intact.size();
            const QString place = QString{"line %1: "}.arg(index + 1);
            for (const auto& [old, replacement] : {std::pair{"success", "failed"},
                                                   {"\"seq\":", "\"seq\":1"},
                                                   {"\"line\":", "\"line\":1"},
                                                   {"\"action\":", "\"action\": "}}) {
                Lines lines = intact;
                replaceIn(lines[index], old, replacement);
                CORDON_CONTAINS(audit.problemOf(lines), place + name(index) + " was changed");
            }
            Lines lines = intact;
            replaceIn(lines[index], "success", "failed");
            CORDON_CONTAINS(audit.problemOf(rechained(lines)), "signature does not match");
            lines.erase(lines.begin() + offset);
            CORDON_CONTAINS(audit.problemOf(lines), last ? "what followed " + name(index - 1) + ' '
                                                         : place + name(index) + " was removed");
            lines = intact;
            lines.insert(lines.begin() + offset, intact[index]);
            CORDON_CONTAINS(audit.problemOf(lines),
                            last ? "inserted after" : name(index) + " was inserted");
            lines = intact;
            std::swap(lines[index], lines[last ? 0 : index + 1]);
            CORDON_CONTAINS(audit.problemOf(lines),
                            "moved or inserted before " + name(last ? 0 : index));
        }
    }

    void anyChangedByteOfTheLastLineFails()
    {
        Proved audit;
        audit.remove({.erased = {{11, 11}}});
        const Lines lines = audit.exported({.sandbox = "a"});
        writeFile(audit.file, join(lines, "\n"));
        // Rewriting the whole file each time would take most of the run.
        const Fd file = openFile(audit.file, O_WRONLY);
        auto offset = static_cast<off_t>(fs::file_size(audit.file) - lines.back().size());
        for (const char byte : lines.back()) {
            const char changed = static_cast<char>(byte ^ 1);
            QCOMPARE(pwrite(file.get(), &changed, 1, offset), 1);
            QVERIFY2(!verifyExport(audit.file).ok(), std::to_string(offset).c_str());
            QCOMPARE(pwrite(file.get(), &byte, 1, offset++), 1);
        }
        QCOMPARE(verifyExport(audit.file).problem, "");
    }

    void evenTheKeyCannotPassOffOtherEventsUnderACheckpoint()
    {
        Proved audit;
        const auto problemWith = [&audit](Lines lines, std::size_t index, const std::string& old,
                                          const std::string& replacement) {
            replaceIn(lines.at(index), old, replacement);
            lines = resigned(audit, lines);
            return audit.runScript(lines).status == 1 ? audit.problemOf(lines)
                                                      : "the script passed";
        };
        const Lines own = audit.exported({.sandbox = "a"});
        CORDON_CONTAINS(problemWith(own, 1, "file5", "file6"), "do not match the log's");
        CORDON_CONTAINS(problemWith(own, 3, R"({"sandbox":"a"})", "{}"), "event 1 is missing");
        CORDON_CONTAINS(problemWith(own, 3, R"("sandbox":"a")", R"("sandbox":"b")"), "not of the");
        const Lines one = audit.exported({.violationsOnly = true});
        CORDON_CONTAINS(problemWith(one, 0, R"("violations":true)", R"("sandbox":"a")"),
                        "same sandbox is missing before event 5");
        Lines rest = audit.exported({.after = 3});
        replaceIn(rest.back(), R"({"after":3})", "{}");
        CORDON_CONTAINS(problemWith(rest, 9, "\"pruned\":0", "\"pruned\":3"),
                        "no pruning accounts");

        audit.remove({.erased = {{4, 4}}});
        const Lines erased = audit.exported();
        CORDON_CONTAINS(problemWith(erased, 3, R"("output":"")", R"("output":"x")"),
                        "is not empty");
        const Logged fifth = *Snapshot{audit.log->source()}.at(5);
        const std::string standIn = standInFor(fifth.leaf, 14);
        Lines hiding = erased;
        replaceIn(hiding[4], fifth.payload.substr(0, fifth.payload.size() - 1),
                  standIn.substr(0, standIn.size() - 1));
        CORDON_CONTAINS(problemWith(hiding, 4, R"("salt":")" + toHex(fifth.salt),
                                    R"("commitment":")" + toHex(fifth.leaf.commitment)),
                        "event 5 has lost its content, and no erasure");
    }

    void anAlteredLogIsNotExported()
    {
        Proved audit;
        QVERIFY(audit.exported({.project = "none"}).empty());
        audit.sql("DELETE FROM events WHERE seq = 11; UPDATE events SET action = '' WHERE seq = 4");
        for (const EventFilter& filter : std::vector<EventFilter>{
                 {}, {.sandbox = "a"}, {.sandbox = "b"}, {.after = 9}, {.after = 9, .before = 12}})
            CORDON_CONTAINS(failureOf([&] { audit.exported(filter); }), "was altered");
    }

    void lineEndsAndBlankLinesDoNotMatter()
    {
        Proved audit;
        for (int count = 0; count < 9; ++count)
            audit.log->append(eventIn("a", std::string(60'000, 'x')));
        const Lines lines = audit.exported({.sandbox = "a"});
        const Json verdict =
            audit.verdictOf({"\xEF\xBB\xBF" + join(lines, "\r\n \r\n") + "\r\n\n"});
        QCOMPARE(membersOf(verdict, "problem events"), "null 13");
    }

    void aReleasedExportStillVerifies_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("expected");
        QTest::newRow("1") << "../audit/export-1.jsonl" << "null a true 4 0";
        QTest::newRow("2") << "export-2.jsonl" << "null a true 5 1";
    }

    void aReleasedExportStillVerifies()
    {
        QFETCH(QString, name);
        QFETCH(QString, expected);
        const Proved audit;
        Lines lines = split(readFile(QFINDTESTDATA(name).toStdString()), '\n');
        QCOMPARE(membersOf(audit.verdictOf(lines), "problem sandbox complete events erased"),
                 expected);
        lines.erase(lines.begin() + 1);
        CORDON_CONTAINS(audit.problemOf(lines), "was removed");
    }

    void namesWhyAFileIsNoExport()
    {
        Proved audit;
        Lines lines = audit.exported({.sandbox = "a"});
        CORDON_CONTAINS(audit.problemOf({dumpJson(audit.stored().at(0))}), "has no proof");
        CORDON_CONTAINS(audit.problemOf({std::string{"\xFF\xFE{\0", 4}}), "UTF-16");
        CORDON_CONTAINS(audit.problemOf({join(lines, "\r")}), "must end in LF or CRLF");
        CORDON_CONTAINS(audit.problemOf({std::string(5 << 20, 'x')}), "longer than 4 MiB");
        CORDON_CONTAINS(audit.problemOf({audit.grow(0)}), "give it with --checkpoint");
        replaceIn(lines[0], "\"version\":2", "\"version\":3");
        CORDON_CONTAINS(failureOf([&] { (void)audit.problemOf(lines); }), "upgrade Cordon");

        QCOMPARE(mkfifo((audit.home / "pipe").c_str(), 0600), 0);
        for (const char* param : {"file", "checkpoint", "tsa_ca"}) {
            const auto errorFor = [&](const Path& file) {
                return failureOf([&] { (void)audit.verdict({{param, file.string()}}); });
            };
            CORDON_CONTAINS(errorFor(audit.home / "pipe"), "not a plain file");
            CORDON_CONTAINS(errorFor(audit.home / "absent"), "No such file");
            CORDON_CONTAINS(errorFor("relative"), "absolute");
            CORDON_CONTAINS(errorFor(auditDatabaseFile(audit.paths)), "the log's own file");
        }
    }

    void takesTheExpectedKeyInAnyForm()
    {
        Proved audit;
        const Proved other;
        const Lines lines = audit.exported();
        const std::string key = ownPublicKey(audit.paths);
        QCOMPARE(membersOf(audit.verdictOf(lines), "ok own_key expected_key"), "true true false");
        for (const std::string& form :
             {fingerprintOf(key), toHex(key), publicKeyPem(key),
              ' ' + QString::fromStdString(fingerprintOf(key)).toUpper().toStdString() + "\r\n"}) {
            QCOMPARE(membersOf(other.verdictOf(lines, {{"key", form}}), "ok own_key expected_key"),
                     "true false true");
            CORDON_CONTAINS(shown(other.verdict({{"key", form}}).at("problem")),
                            "not by the expected");
        }
        CORDON_CONTAINS(failureOf([&] { (void)audit.verdict({{"key", "sha256:12"}}); }), "neither");
    }
};

QTEST_APPLESS_MAIN(ProofTest)
#include "ProofTest.moc"
