#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/commands/CommandGate.h"
#include "engine/wire/Protocol.h"

#include <QTest>

using namespace cordon;

namespace {

/// From "deny git push; allow git status".
std::vector<NamedRule> rulesOf(const QString& text)
{
    std::vector<NamedRule> rules;
    for (const QString& rule : text.split("; ")) {
        const Verdict verdict = rule.startsWith("deny")  ? Verdict::Deny
                                : rule.startsWith("ask") ? Verdict::Ask
                                                         : Verdict::Allow;
        rules.push_back({rule.section(' ', 1).toStdString(), verdict, "policy.toml:2"});
    }
    return rules;
}

struct Desk final : Overseer {
    Ticket ask(Question question, std::function<void(const Consent&)> onAnswer) override
    {
        questions.push_back(std::move(question));
        answers.push_back(std::move(onAnswer));
        auto ticket = std::make_shared<char>();
        tickets.push_back(ticket);
        return ticket;
    }
    Ticket call(const std::string&, Json, Result) override { return {}; }
    void listen(const std::string&, std::function<void(const Json&)>) override {}
    void record(Json) override {}
    void tell(const std::string&) override {}

    void exec(std::uint32_t pid, const std::string& path, const std::string& command,
              bool cut = false)
    {
        const std::vector<std::string> words = split(command, ' ');
        const Json reading{
            {"program", words[0]}, {"written", true}, {"before", Json::array()}, {"from", 1}};
        take(Report::Command, dumpJson({{"id", ++count},
                                        {"exec", {{"pid", pid}, {"path", path}}},
                                        {"words", words},
                                        {"cut", cut},
                                        {"readings", Json::array({reading})},
                                        {"folder", "/my shop"},
                                        {"process", "bash"}}));
    }

    void take(Report type, const std::string& payload)
    {
        gate.take({static_cast<std::uint8_t>(type), payload});
    }

    std::vector<Question> questions;
    std::vector<std::function<void(const Consent&)>> answers;
    std::vector<std::weak_ptr<void>> tickets;
    std::vector<Json> events;
    QStringList sent;
    std::uint32_t count = 0;
    CommandGate gate{
        *this,
        rulesOf("deny git push --force; ask git push"),
        {[this](const std::string& packet) {
             const bool starts = packet.at(4) == static_cast<char>(CommandAnswer::Start);
             sent << (starts ? "start" : "refuse " + QString::fromStdString(packet.substr(9)));
         },
         [this](const Json&, Json event) { events.push_back(std::move(event)); }}};
};

} // namespace

class CommandRulesTest final : public QObject {
    Q_OBJECT
private slots:
    void aRuleCoversWhatItsAuthorMeant_data()
    {
        QTest::addColumn<QString>("rules");
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("verdict");
        const auto rows = [](const char* rules, const char* verdict, const QStringList& commands) {
            for (const QString& command : commands)
                QTest::addRow("%s: %s", rules, qPrintable(command)) << rules << command << verdict;
        };
        rows("deny git push", "deny",
             {"git push", "git push origin", "git -C shop push", "git -c a=b --git-dir=x push",
              "git -C push push", "git --no-pager stash push"});
        rows("deny git push", "",
             {"git", "git stash push", "git commit -m push", "git pushy", "gitk push",
              "git -C shop stash push", "git PUSH"});
        rows("deny git push *", "deny", {"git push", "git push a b"});
        rows("deny /usr/bin/git \t push", "deny", {"git push"});
        rows("deny git push main", "deny", {"git push -u origin main"});
        rows("deny git push main", "", {"git push origin dev", "git main push"});
        rows("deny git push --force", "deny", {"git push origin --force"});
        rows("deny git push --force", "", {"git push -f", "git push --force-with-lease"});
        rows("deny git push --force*", "deny", {"git push --force-with-lease=main"});
        rows("deny rm -rf /", "deny", {"rm -r -f /", "rm -fvr build /", "rm / -rf", "rm -rf -- /"});
        rows("deny rm -rf /", "", {"rm -r /", "rm -rf /tmp", "rm --preserve-root -f /"});
        rows("deny find -delete", "deny", {"find . -delete"});
        rows("deny find -delete", "", {"find . -depth -ls"});
        rows("deny kubectl --context prod", "deny", {"kubectl get pods --context=prod"});
        rows("deny kubectl --context prod", "", {"kubectl --context dev"});
        rows("deny cat *.pem", "deny", {"cat notes.txt key.pem"});
        rows("deny cat *.pem", "", {"cat notes.txt"});
        rows("deny cargo publish", "deny", {"cargo +nightly publish"});
        rows("deny terraform destroy", "deny", {"terraform -chdir=prod destroy"});
        rows("deny mkfs.*", "deny", {"mkfs.ext4 disk"});
        rows("ask git; allow git status", "allow", {"git status", "git status -s"});
        rows("ask git; allow git status", "ask", {"git -c core.pager=x status", "git log status"});
        rows("deny git; allow git status", "deny", {"git status"});
        rows("allow git; ask git", "ask", {"git status"});
        rows("ask *; allow ls", "allow", {"ls -l"});
        rows("ask *; allow ls", "ask", {"lsof"});
    }

    void aRuleCoversWhatItsAuthorMeant()
    {
        QFETCH(QString, rules);
        QFETCH(QString, command);
        const std::vector<std::string> words = split(command.toStdString(), ' ');
        const std::array invocations{Invocation{words[0], {words.begin() + 1, words.end()}}};
        const std::vector<NamedRule> all = rulesOf(rules);
        const NamedRule* rule = ruleForCommand(all, invocations);
        QTEST(QString::fromStdString(rule != nullptr ? std::string{nameOf(rule->verdict)} : ""),
              "verdict");
    }

    void aBorrowedNameAllowsNothing()
    {
        const std::vector<NamedRule> rules = rulesOf("ask *; allow ls");
        const std::array invocations{Invocation{"rm"},
                                     Invocation{.program = "ls", .written = false}};
        QCOMPARE(ruleForCommand(rules, invocations)->verdict, Verdict::Ask);
    }

    void theGuestHearsOnlyOfRestrictedPrograms()
    {
        QCOMPARE(join(restrictedPrograms(rulesOf("allow ls; ask /bin/git push; deny [ x")), " "),
                 "git \\[");
    }

    void aYesStartsOneCommand()
    {
        Desk desk;
        desk.exec(7, "/usr/bin/git", "git push it's");
        desk.exec(8, "/usr/bin/git", "git status");
        QCOMPARE(desk.sent, QStringList{"start"});
        QCOMPARE(desk.questions.at(0).detail, "cd '/my shop'\n/usr/bin/git push 'it'\\''s'\n");
        QVERIFY(desk.questions[0].reason.ends_with("enforced by the guest"));

        desk.answers[0]({.approved = true, .approval = "a1"});
        QCOMPARE(desk.sent.size(), 2);
        QVERIFY(desk.events.at(1)["approval"] == "a1");
        desk.exec(7, "/usr/bin/git", "git push it's");
        desk.exec(9, "/bin/git", "git push it's");
        QCOMPARE(desk.questions.size(), 3U);
    }

    void aSearchAlongPathIsRefusedOnce()
    {
        Desk desk;
        desk.exec(7, "/usr/bin/git", "git push");
        desk.answers.at(0)({.approval = "a1", .refusal = "No\x1b[2J."});
        desk.exec(7, "/bin/git", "git push");
        QCOMPARE(desk.sent, (QStringList{"refuse No\\x1b[2J.\n", "refuse "}));
        QCOMPARE(desk.questions.size(), 1U);
        QCOMPARE(desk.events.size(), 1U);
    }

    void whatCannotBeCheckedIsRefused()
    {
        Desk desk;
        desk.exec(7, "/usr/bin/git", "git status", true);
        QVERIFY(desk.sent.at(0).contains("too long"));
        QVERIFY(desk.events.at(0)["violation"] == "command");
    }

    void waitingCommandsAreBoundedAndCanLeave()
    {
        Desk desk;
        for (std::uint32_t pid = 0; pid <= CommandGate::maxWaiting; ++pid)
            desk.exec(pid, "/usr/bin/git", "git push");
        QCOMPARE(desk.questions.size(), CommandGate::maxWaiting);
        QVERIFY(desk.sent.at(0).contains("too many"));
        desk.take(Report::CommandGone, encodeNumber(1));
        QVERIFY(desk.tickets[0].expired() && !desk.tickets[1].expired());
    }

    void aMalformedReportThrows()
    {
        Desk desk;
        for (
            const char* payload :
            {"", "{}", "[]",
             R"({"id": 1, "exec": {"pid": 1, "path": ""}, "folder": "", "process": "", "words": [], "readings": []})"})
            QVERIFY_THROWS_EXCEPTION(std::exception, desk.take(Report::Command, payload));
        QVERIFY(desk.sent.isEmpty());
    }
};

QTEST_GUILESS_MAIN(CommandRulesTest)
#include "CommandRulesTest.moc"
