#include "engine/commands/CommandGate.h"

#include "engine/base/Json.h"
#include "engine/base/Quoting.h"
#include "engine/base/Text.h"
#include "engine/crypto/Sha256.h"
#include "engine/wire/Protocol.h"

namespace cordon {
namespace {

constexpr std::size_t maxReadings = 5;
constexpr std::size_t maxPrecedents = 64;
constexpr std::size_t maxPathsPerPrecedent = 16;
constexpr std::size_t maxShownBytes = 200;

std::string digestOf(const Invocation& invocation)
{
    return sha256(invocation.program + '\0' + join(invocation.arguments, {"\0", 1}));
}

std::string textOf(const NamedRule& rule)
{
    return std::string{nameOf(rule.verdict)} + " \"" + rule.pattern + "\" (" + rule.origin + ')';
}

std::string reasonOf(const NamedRule& rule)
{
    return (rule.byAdministrator ? "the administrator's rule is " : "the rule is ") + textOf(rule);
}

} // namespace

struct CommandGate::Held {
    explicit Held(const Json& report)
        : id{report.at("id")}, exec(report.at("exec")), pid{exec.at("pid")},
          path{exec.at("path").get<std::string>()}, folder{report.at("folder").get<std::string>()},
          process{report.at("process").get<std::string>()}
    {
        const std::vector<std::string> words = report.at("words");
        const Json& readings = report.at("readings");
        if (readings.empty() || readings.size() > maxReadings
            || dumpJson(exec).size() + folder.size() + process.size() > 2 * maxReportBytes)
            throw Error{ErrorCode::Protocol, "a held command is malformed"};
        for (const Json& reading : readings) {
            Invocation& each =
                invocations.emplace_back(Invocation{reading.at("program"), reading.at("before"),
                                                    reading.at("written"), report.at("cut")});
            const std::size_t from = std::min(reading.at("from").get<std::size_t>(), words.size());
            each.arguments.insert(each.arguments.end(), words.begin() + static_cast<long>(from),
                                  words.end());
        }
        digest = digestOf(invocations.front());
    }

    /// With the program by this name.
    [[nodiscard]] std::string line(const std::string& program) const
    {
        std::vector<std::string> words = invocations.front().arguments;
        words.insert(words.begin(), program);
        return quotedCommand(words);
    }

    [[nodiscard]] std::string line() const { return line(invocations.front().program); }

    [[nodiscard]] std::string shortLine() const
    {
        return printable(shortened(line(), maxShownBytes));
    }

    [[nodiscard]] Consent refusal(const std::string& why) const
    {
        return {.refusal = "Cordon refused to run `" + shortLine() + "`: " + why};
    }

    std::uint32_t id;
    Json exec;
    std::uint32_t pid;
    std::string path;
    std::string folder;
    std::string process;
    /// Dropped while it waits for the user.
    std::vector<Invocation> invocations;
    std::string digest;
};

CommandGate::CommandGate(Overseer& overseer, std::vector<NamedRule> rules, Handlers handlers)
    : m_overseer{overseer}, m_rules{std::move(rules)}, m_handlers{std::move(handlers)}
{
}

bool CommandGate::take(const Packet& report)
{
    std::string_view payload = report.payload;
    if (static_cast<Report>(report.type) == Report::Command)
        decide(std::make_shared<Held>(parseJson(payload)));
    else if (static_cast<Report>(report.type) == Report::CommandGone)
        m_waiting.erase(takeNumber(payload));
    else
        return false;
    return true;
}

void CommandGate::decide(const HeldPtr& held)
{
    const NamedRule* rule = ruleForCommand(m_rules, held->invocations);
    const Precedent* precedent = precedentFor(*held);
    if (rule == nullptr || rule->verdict == Verdict::Allow
        || (precedent != nullptr && precedent->started && rule->verdict == Verdict::Ask)) {
        conclude(*held, rule, {.approved = true});
    } else if (precedent != nullptr && !precedent->started) {
        m_handlers.send(encodePacket(CommandAnswer::Refuse, encodeNumber(held->id)));
    } else if (held->invocations.front().cut) {
        conclude(*held, rule,
                 held->refusal("its command line is too long to be checked against " + textOf(*rule)
                               + ". Pass the long part in a file."));
    } else if (rule->verdict == Verdict::Deny) {
        conclude(*held, rule,
                 held->refusal(reasonOf(*rule)
                               + ". Do not work around this; if you need it, ask the user to "
                               + (rule->byAdministrator ? "take it up with their administrator."
                                                        : "change that rule.")));
    } else if (m_waiting.size() >= maxWaiting) {
        conclude(*held, rule,
                 held->refusal("too many commands wait for the user. Try again later."));
    } else {
        ask(held, *rule);
    }
}

CommandGate::Precedent* CommandGate::precedentFor(const Held& held)
{
    const auto found = std::ranges::find(m_precedents, held.pid, &Precedent::pid);
    if (found == m_precedents.end())
        return nullptr;
    const std::string path = sha256(held.path);
    const bool continues = std::ranges::any_of(held.invocations, [&](const Invocation& each) {
        return each.written && digestOf(each) == found->digest;
    });
    if (continues && found->paths.size() < maxPathsPerPrecedent
        && std::ranges::count(found->paths, path) == 0) {
        found->paths.push_back(path);
        return &*found;
    }
    m_precedents.erase(found);
    return nullptr;
}

void CommandGate::ask(const HeldPtr& held, const NamedRule& rule)
{
    m_waiting[held->id] = m_overseer.ask(
        {.action = "process.exec",
         .resourceType = "process",
         .resourceName = held->path,
         .summary = "run " + emphasised(held->line()),
         .reason = reasonOf(rule) + ", which is enforced by the guest",
         .detail = "cd " + quotedCommand({held->folder}) + '\n' + held->line(held->path) + '\n',
         .process = held->process},
        [this, held, &rule](const Consent& consent) {
            conclude(*held, &rule, consent);
            m_waiting.erase(held->id);
        });
    held->invocations.clear();
}

void CommandGate::conclude(const Held& held, const NamedRule* rule, const Consent& consent)
{
    Json event{{"params", Json::object()}};
    if (rule != nullptr)
        event["params"] = {{"enforced_by", "guest"}, {"rule", textOf(*rule)}};
    if (!consent.approval.empty())
        event["approval"] = consent.approval;
    if (!consent.approved)
        event.update({{"violation", "command"}, {"output", consent.refusal}});
    m_handlers.record(held.exec, std::move(event));

    if (!consent.approved || !consent.approval.empty()) {
        m_precedents.push_front({held.pid, held.digest, {sha256(held.path)}, consent.approved});
        m_precedents.resize(std::min(m_precedents.size(), maxPrecedents));
    }
    m_handlers.send(consent.approved
                        ? encodePacket(CommandAnswer::Start, encodeNumber(held.id))
                        : encodePacket(CommandAnswer::Refuse,
                                       encodeNumber(held.id) + printable(consent.refusal) + '\n'));
}

} // namespace cordon
