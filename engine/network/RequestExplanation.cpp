#include "engine/network/RequestExplanation.h"

#include "engine/actions/Finding.h"
#include "engine/base/Emphasis.h"
#include "engine/base/OrNull.h"
#include "engine/base/Spelling.h"
#include "engine/base/Text.h"
#include "engine/policy/TrafficDecision.h"

#include <algorithm>
#include <array>

namespace cordon {
namespace {

constexpr auto none = std::string::npos;

struct Stage {
    std::string name;
    Verdict verdict;
    std::string reason;
    std::string rule;
};

RequestLine lineOf(const std::string& target)
{
    const std::size_t space = target.find(' ');
    std::string url = trimmed(target.substr(space));
    url = (url.find("://") == none ? "https://" : "") + url.substr(0, url.find('#'));
    const std::size_t path = std::min(url.find_first_of("/?", url.find("://") + 3), url.size());
    const std::string rest = url.substr(path);
    const Endpoint endpoint = parseTarget(url);
    try {
        return RequestLine::read(endpoint, target.substr(0, space),
                                 rest.starts_with('/') ? rest : '/' + rest);
    } catch (const Error& error) {
        throw Error{ErrorCode::InvalidInput,
                    std::string{"such a request is always refused: "} + error.what()};
    }
}

Stage actionStage(const Traffic& traffic, const Finding& finding, const Recognition& recognition)
{
    if (finding.actions.empty())
        return {"action", Verdict::Allow, "its method and path are those of no sensitive action"};
    const Question& question = finding.actions.front().question;
    const std::string summary = plainSummary(question.summary);
    const bool mayRead = recognition.body == "graphql" || recognition.body == "lfs";
    const std::string what =
        (mayRead ? "unless its body only reads, it is an action such as " : "it is the action ")
        + question.action + " (" + summary + ')';
    for (const Action& action : finding.actions) {
        for (const NamedRule& rule : traffic.deniedActions) {
            const std::string text = "deny " + rule.pattern + " (" + rule.origin + ')';
            if (matchesWildcards(rule.pattern, action.question.action))
                return {"action", Verdict::Deny, what + ", and the rule is " + text, text};
        }
    }
    return {"action", Verdict::Ask, what + ", which needs a fresh approval"};
}

/// Returns the action's name, if it is one.
std::string addInspectedStages(const Policy& policy, const RequestLine& line,
                               std::vector<Stage>& stages)
{
    const RequestDecision request = decideRequest(policy, line);
    const Recognition recognition = recognise(policy.traffic, line);
    const Finding finding = findingFor(policy.traffic, {line});
    stages.push_back({"request", request.verdict, request.reason, request.rule});
    if (request.onlyIfItWrites && finding.actions.empty()
        && recognition.kind == Recognition::Kind::Read)
        stages.back() = {"request", Verdict::Allow,
                         request.reason + ", and this is known to be a read", request.rule};
    stages.push_back(actionStage(policy.traffic, finding, recognition));
    return finding.actions.empty() ? "" : finding.actions.front().question.action;
}

/// The strictest. Of several, the last that has something to say, since it says most.
const Stage& deciding(const std::vector<Stage>& stages)
{
    const Stage* found = &stages.front();
    for (const Stage& stage : stages) {
        const bool speaks = stage.verdict == Verdict::Ask
                            || (stage.verdict == Verdict::Allow && !stage.rule.empty());
        if (stage.verdict < found->verdict || (stage.verdict == found->verdict && speaks))
            found = &stage;
    }
    return *found;
}

} // namespace

bool namesARequest(const std::string& target)
{
    constexpr std::array usual{"GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE"};
    const std::string word = target.substr(0, target.find(' '));
    return !word.empty() && word != target
           && asciiLower(word).find_first_not_of("abcdefghijklmnopqrstuvwxyz-") == none
           && (target.find("://") != none || std::ranges::count(usual, word) > 0);
}

Json explainRequest(const std::string& target, const Policy& policy,
                    const Circumstances& circumstances)
{
    const RequestLine line = lineOf(target);
    const Decision connection = decide(policy, line.endpoint, circumstances);
    const bool inspected = !passesThrough(policy, line.endpoint);
    std::vector<Stage> stages{
        {"connection", connection.verdict, connection.reason, connection.rule}};
    const std::string action = inspected ? addInspectedStages(policy, line, stages) : "";
    Json list = Json::array();
    for (const Stage& stage : stages) {
        list.push_back({{"stage", stage.name},
                        {"verdict", nameOf(stage.verdict)},
                        {"reason", validUtf8(stage.reason)},
                        {"rule", orNull(stage.rule)}});
    }
    const Stage& decisive = deciding(stages);
    return {{"kind", "request"},
            {"target", line.method + ' ' + line.place()},
            {"verdict", nameOf(decisive.verdict)},
            {"reason", validUtf8(decisive.reason)},
            {"rule", orNull(decisive.rule)},
            {"route", orNull(connection.routed ? connection.target.text() : "")},
            {"inspected", inspected},
            {"action", orNull(action)},
            {"stages", list}};
}

std::vector<std::string> unknownActions(const Traffic& traffic)
{
    const std::vector<std::string> names = builtInActions();
    std::vector<std::string> warnings;
    for (const NamedRule& rule : traffic.deniedActions) {
        const auto matches = [&rule](const std::string& name) {
            return matchesWildcards(rule.pattern, name);
        };
        // The user's own may be in another layer.
        if (rule.pattern.starts_with("custom.") || rule.pattern.starts_with("ssh.")
            || std::ranges::any_of(names, matches))
            continue;
        const auto meant = nearestWord(rule.pattern, names);
        warnings.push_back(
            rule.origin + ": actions.deny: no action is named " + rule.pattern + "; "
            + (meant ? "did you mean " + *meant + '?' : "one of your own is custom.NAME"));
    }
    return warnings;
}

} // namespace cordon
