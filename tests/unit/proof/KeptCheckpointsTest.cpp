#include "engine/audit/Anchors.h"
#include "tests/unit/proof/Proved.h"

using namespace cordon;

class KeptCheckpointsTest final : public QObject {
    Q_OBJECT
private slots:
    void aKeptCheckpointShowsACutTailAndARewrite()
    {
        Proved audit;
        const std::string early = audit.grow(0);
        audit.save();
        const std::string late = audit.grow(3);
        const Lines exportedLate = audit.exported({.sandbox = "a"});
        const auto problems = [&audit](const Lines& kept) {
            return QStringList{shown(audit.verdict(audit.keeping(kept)).at("problem")),
                               audit.problemOf(audit.exported(), audit.keeping(kept))};
        };
        QCOMPARE(problems({early, late}), (QStringList{"null", "null"}));
        QCOMPARE(membersOf(audit.verdict(audit.keeping({early})), "checked_through last"), "13 16");

        audit.goBack();
        audit.grow(0);
        QCOMPARE(shown(audit.verdict().at("problem")), "null");
        for (const Lines& kept : {Lines{late}, {early, late}, exportedLate})
            QCOMPARE(problems(kept).filter("tail was cut: event 14 is missing").size(), 2);

        const std::string rewritten = audit.grow(5);
        QCOMPARE(
            problems({early, late, rewritten}).filter("event 14, or a later one up to 16").size(),
            2);
        QCOMPARE(problems({rewritten, late, early}).filter("was rewritten").size(), 2);
        audit.log->append({.action = "audit.restore"});
        audit.commit();
        QCOMPARE(membersOf(audit.verdict(audit.keeping({late})), "ok restore"), "false 19");
    }

    void findsCheckpointsInACollectorsFile()
    {
        Proved audit;
        Proved other;
        const std::string line = audit.grow(1);
        std::string forged = line;
        replaceIn(forged, "\"size\":14", "\"size\":99");
        const auto resultFor = [&audit](const Lines& kept) {
            return membersOf(audit.verdict(audit.keeping(kept)), "problem checkpoints");
        };
        QCOMPARE(
            resultFor({"<110>1 2026-01-15T10:23:45Z host cordon - - - \xEF\xBB\xBF" + line + '\r',
                       other.grow(9), std::string((1 << 20) - 750, '{'),
                       dumpJson({{"event", parseJson(line)}}), dumpJson({{"body", line}}),
                       parseJson(line).dump(2), "msg=" + forged, R"({"cordon_checkpoint":7})"}),
            R"(null {"foreign":3,"later_size":0,"matching":4,"out_of_reach":0})");
        CORDON_CONTAINS(resultFor({forged}), "was changed");
        CORDON_CONTAINS(resultFor({other.grow(1)}), "is from another log");
        CORDON_CONTAINS(resultFor({"nothing"}), "holds no checkpoint");
        forged = line;
        replaceIn(forged, "2026", "2025");
        CORDON_CONTAINS(resultFor({forged}), "its signature is wrong");
    }

    void aCheckpointOutOfReachConfirmsNothing()
    {
        Proved audit;
        const std::string hidden = audit.grow(4);
        const std::string handedOut = audit.grow(2);
        recordHandedOut(audit.paths, audit.head().size);
        audit.grow(20);
        const Lines lines = audit.exported({.sandbox = "a"});
        const std::string later = audit.grow(1);
        CORDON_CONTAINS(audit.problemOf(lines, audit.keeping({hidden})), "the export leaves out");
        CORDON_CONTAINS(audit.problemOf(lines, audit.keeping({later})), "the export is the older");
        QCOMPARE(membersOf(audit.verdictOf(lines, audit.keeping({hidden, handedOut, later})),
                           "checked_through checkpoints"),
                 R"(11 {"foreign":0,"later_size":40,"matching":1,"out_of_reach":2})");

        audit.remove({.prunedThrough = 19});
        CORDON_CONTAINS(shown(audit.verdict(audit.keeping({hidden})).at("problem")), "retention");
        QCOMPARE(membersOf(audit.verdict(audit.keeping({handedOut})), "ok checked_through"),
                 "true 0");
        QCOMPARE(membersOf(audit.verdict(audit.keeping({later})), "ok checked_through"), "true 40");
    }

    void aCollectorOnThisMachineAnchorsNothing()
    {
        Proved audit;
        recordAnchor(audit.paths, {.place = "loopback", .checkpoint = audit.head(), .local = true});
        for (const Json& verdict : {audit.verdict(), audit.verdictOf(audit.exported())}) {
            QCOMPARE(membersOf(verdict, "ok anchored_through"), "true 0");
            QCOMPARE(shown(verdict.at("anchors").at(0).at("how")), "local");
        }
    }

    void theLogIsHeldAgainstItsOwnAnchors()
    {
        Proved audit;
        QCOMPARE(membersOf(audit.verdict(), "anchors anchored_through"), "[] 0");
        audit.save();
        audit.grow(4);
        const Anchor anchor{.place = "siem", .checkpoint = audit.head(), .time = audit.now};
        recordAnchor(audit.paths, anchor);
        audit.grow(20);
        QCOMPARE(membersOf(audit.verdict(), "anchored_through checked_through last"), "17 0 37");
        const Lines lines = audit.exported({.sandbox = "a"});
        QCOMPARE(membersOf(audit.verdictOf(lines), "anchored_through checked_through"), "11 0");
        QCOMPARE(audit.runScript(lines).status, 0);
        audit.remove({.prunedThrough = 20});
        QCOMPARE(membersOf(audit.verdict(), "ok anchors"), "true []");
        QCOMPARE(membersOf(audit.verdictOf(audit.exported()), "ok anchors"), "true []");

        audit.goBack();
        recordAnchor(audit.paths, anchor);
        CORDON_CONTAINS(shown(audit.verdict().at("problem")), "event 14 is missing");
        audit.grow(9);
        CORDON_CONTAINS(shown(audit.verdict().at("problem")), "forwarded to siem");
    }
};

QTEST_APPLESS_MAIN(KeptCheckpointsTest)
#include "KeptCheckpointsTest.moc"
