#include "engine/actions/Finding.h"

#include "engine/base/Numbers.h"
#include "engine/base/Text.h"

#include <algorithm>

namespace cordon {
namespace {

constexpr std::size_t maxDeedsInSentence = 3;
constexpr std::size_t maxPlaceBytes = 1024;

Action actionAt(const RequestLine& line, std::string name, std::string summary, std::string reason)
{
    return {{.action = std::move(name),
             .resourceType = "url",
             .resourceName = validUtf8(line.place().substr(0, maxPlaceBytes)),
             .summary = std::move(summary),
             .reason = std::move(reason)},
            {{"method", printable(line.method.substr(0, 32))}}};
}

Action ownAction(const OwnAction& own, const RequestLine& line)
{
    const std::string request =
        emphasised(line.method + ' ' + line.path) + " to " + emphasised(line.endpoint.host);
    return actionAt(line, "custom." + own.name,
                    own.says.empty() ? "send " + request : own.says + ", by sending " + request,
                    "it is the policy's action " + own.name + " (" + own.origin + ')');
}

} // namespace

void Finding::add(Action action)
{
    const auto same = [&action](const Action& other) {
        return other.question.action == action.question.action
               && other.question.summary == action.question.summary;
    };
    if (std::ranges::any_of(actions, same))
        return;
    actions.push_back(std::move(action));
    // So that many small writes cannot push a merge out of the sentence.
    std::ranges::stable_sort(
        actions, {}, [](const Action& each) { return each.question.action.ends_with(".write"); });
}

void Finding::applyDenials(const Traffic& traffic)
{
    for (auto action = actions.begin(); refusal.empty() && action != actions.end(); ++action)
        refusal = denialOf(traffic, action->question.action);
}

Question Finding::question() const
{
    Question whole = actions.at(0).question;
    if (actions.size() == 1)
        return whole;
    std::vector<std::string> deeds;
    std::string all;
    for (const Action& action : actions) {
        if (deeds.size() < maxDeedsInSentence)
            deeds.push_back(action.question.summary);
        all += "- " + action.event()["params"]["summary"].get<std::string>() + '\n';
    }
    if (actions.size() > deeds.size()) {
        deeds.push_back("do " + counted(actions.size() - deeds.size(), "more thing"));
        whole.detail = all + '\n' + whole.detail;
    }
    whole.summary = listed(deeds);
    return whole;
}

void Finding::record(Overseer& overseer, const std::string& process, const Json& result) const
{
    for (const Action& action : actions) {
        Json event = action.event();
        event.update(result, true);
        event["params"]["process"] = process;
        event["params"]["reported_by_guest"].push_back("process");
        overseer.record(std::move(event));
    }
}

Action actionFor(const Recognition& recognition, const RequestLine& line)
{
    return actionAt(line, recognition.action, recognition.summary,
                    recognition.action + " is a sensitive action");
}

Finding findingFor(const Traffic& traffic, const std::vector<RequestLine>& lines,
                   const Words& facts)
{
    Finding finding{.onlyReads = true};
    for (const RequestLine& line : lines) {
        Recognition found = recognise(traffic, line, facts);
        finding.onlyReads = finding.onlyReads && found.kind == Recognition::Kind::Read;
        if (found.kind == Recognition::Kind::Sensitive) {
            finding.add(actionFor(found, line));
            finding.series = std::move(found.series);
        }
        for (const OwnAction& own : traffic.ownActions) {
            if (own.pattern.covers(line, RequestPattern::Reading::Wide))
                finding.add(ownAction(own, line));
        }
    }
    return finding;
}

std::string shownBody(std::string_view start, std::optional<std::uint64_t> length)
{
    std::string_view text = start.substr(0, maxShownBodyBytes);
    const std::string size = length ? counted(*length, "byte") : "unknown length";
    std::string shown = "A body of " + size + (length == text.size() ? ":" : ", which starts:");
    const std::size_t zero = text.find('\0');
    for (const std::string& line : split(text.substr(0, zero), '\n'))
        shown += '\n' + printable(line.ends_with('\r') ? line.substr(0, line.size() - 1) : line);
    return shown + (zero == std::string_view::npos ? "" : "\nThe rest is not text.");
}

} // namespace cordon
