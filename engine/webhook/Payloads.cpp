#include "engine/webhook/Payloads.h"

#include "engine/approvals/Wording.h"
#include "engine/base/Json.h"
#include "engine/base/Percent.h"
#include "engine/base/Text.h"

#include <array>
#include <boost/algorithm/string/replace.hpp>

namespace cordon::webhook {
namespace {

/// Slack refuses a block of more than 3,000 characters, and inert() may lengthen a text.
constexpr std::size_t maxShownBytes = 1200;
constexpr std::size_t maxNameBytes = 100;

/// Chats differ in what they take for a mention or a link, and in how that is escaped, so those
/// characters give way to ones that look alike.
std::string inert(std::string_view text)
{
    constexpr std::array<std::pair<std::string_view, std::string_view>, 6> standIns{
        {{"<", "‹"}, {">", "›"}, {"@", "＠"}, {"&", "＆"}, {"`", "ˋ"}, {"://", "[:]//"}}};
    std::string shown = shortened(printable(text), maxShownBytes);
    for (const auto& [from, to] : standIns)
        boost::replace_all(shown, from, to);
    return shown;
}

Json plainText(const std::string& text)
{
    return {{"type", "plain_text"}, {"text", inert(text)}, {"emoji", false}};
}

Json section(const std::string& text)
{
    return {{"type", "section"}, {"text", plainText(text)}};
}

Json button(const PendingApproval& approval, bool approves)
{
    Json element{{"type", "button"},
                 {"action_id", approves ? "cordon_approve" : "cordon_deny"},
                 {"text", plainText(approves ? "Allow once" : "Deny")},
                 {"value", approval.id + ':' + approval.requestHash}};
    if (approves) {
        element["style"] = dangerOf(approval.request.summary).empty() ? "primary" : "danger";
        element["confirm"] = {{"title", plainText("Allow this once?")},
                              {"text", plainText(shortened(printable(headlineOf(approval)), 170))},
                              {"confirm", plainText("Allow once")},
                              {"deny", plainText("Cancel")}};
    }
    return element;
}

Json slackMessage(const std::string& text, Json blocks)
{
    // A chat that shows no blocks reads `text` as Markdown, of which a code span holds none.
    return {{"text", text},
            {"blocks", std::move(blocks)},
            {"unfurl_links", false},
            {"unfurl_media", false}};
}

std::string programOf(const ApprovalRequest& request)
{
    return shortened(request.process.substr(0, request.process.find(' ')), maxNameBytes);
}

Json blocksFor(const PendingApproval& approval, const Webhook& hook)
{
    const ApprovalRequest& request = approval.request;
    Json notes = Json::array({plainText("Target: " + approval.resourceName),
                              plainText("Why Cordon asks: " + request.reason)});
    if (!request.context.empty())
        notes.push_back(plainText(join(request.context, " ")));
    if (!request.process.empty())
        notes.push_back(plainText("Program, as the guest reports it: " + programOf(request)));
    Json blocks = Json::array({section(headlineOf(approval))});
    for (Json& note : notes)
        blocks.push_back({{"type", "context"}, {"elements", Json::array({std::move(note)})}});
    const auto wait =
        std::chrono::round<std::chrono::seconds>(approval.expiresAt - approval.createdAt);
    blocks.push_back(
        section("Request " + approval.id + " is denied unless it is answered within "
                + std::to_string(wait.count()) + " s."
                + (request.detail.empty()
                       ? ""
                       : " Its details stay on the host: cordon approvals " + approval.id)));
    if (hook.listen) {
        blocks.push_back(
            {{"type", "actions"},
             {"elements", Json::array({button(approval, false), button(approval, true)})}});
    }
    return blocks;
}

[[noreturn]] void reject(const std::string& why)
{
    throw Error{ErrorCode::InvalidInput, why};
}

std::string requiredText(const Json& object, const char* name)
{
    const auto found = object.find(name);
    if (found == object.end() || !found->is_string()
        || found->get_ref<const std::string&>().empty())
        reject(std::string{"it needs the member \""} + name + "\", as a string");
    return *found;
}

std::string answererNamed(const std::string& name)
{
    return "webhook:" + shortened(printable(name), maxNameBytes);
}

RemoteAnswer readOwn(std::string_view body)
{
    const Json answer = parseJson(body);
    Reply reply{.id = requiredText(answer, "id"),
                .requestHash = requiredText(answer, "request_hash"),
                .by = answererNamed(requiredText(answer, "by"))};
    const std::string word = requiredText(answer, "answer");
    if (word != "approve" && word != "deny")
        reject(R"(its "answer" must be "approve" or "deny")");
    if (answer.contains("scope") && answer["scope"] != "once")
        reject("a callback answers one request, and takes no other scope");
    reply.approve = word == "approve";
    if (!reply.approve)
        reply.reason = answer.value("reason", "");
    return {std::move(reply)};
}

RemoteAnswer readSlacks(std::string_view body)
{
    constexpr std::string_view start = "payload=";
    if (!body.starts_with(start))
        reject("it holds no interactive payload");
    std::string form{body.substr(start.size(), body.find('&') - start.size())};
    std::ranges::replace(form, '+', ' ');
    const Json payload = parseJson(percentDecoded(form));
    if (requiredText(payload, "type") != "block_actions" || payload.at("actions").size() != 1)
        reject("it is not the press of one button");
    const Json& action = payload["actions"].at(0);
    const std::string pressed = requiredText(action, "action_id");
    const std::vector<std::string> value = split(requiredText(action, "value"), ':');
    if ((pressed != "cordon_approve" && pressed != "cordon_deny") || value.size() != 2)
        reject("that button is not Cordon's");
    // Users choose their names, so the id comes first and cannot be cut off.
    const Json& user = payload.at("user");
    const std::string name = user.value("username", "");
    return {{.id = value[0],
             .approve = pressed == "cordon_approve",
             .requestHash = value[1],
             .by = answererNamed("slack:" + requiredText(user, "id")
                                 + (name.empty() ? "" : " (" + name + ')'))},
            payload.value("response_url", "")};
}

} // namespace

std::string headlineOf(const PendingApproval& approval)
{
    return approval.request.subject.name + " wants to " + deedOf(approval) + '.';
}

std::string messageFor(const PendingApproval& approval, const Webhook& hook)
{
    const ApprovalRequest& request = approval.request;
    Json message =
        slackMessage("Cordon request " + approval.id + ": `" + inert(headlineOf(approval)) + '`',
                     blocksFor(approval, hook));
    message["cordon"] = {
        {"version", 1},
        {"id", approval.id},
        {"request_hash", approval.requestHash},
        {"sandbox", request.subject.name},
        {"project", request.subject.project},
        {"action", approval.action},
        {"resource", {{"type", request.resourceType}, {"name", approval.resourceName}}},
        {"summary", deedOf(approval)},
        {"danger", dangerOf(request.summary)},
        {"reason", request.reason},
        {"context", request.context},
        {"program", programOf(request)},
        {"has_detail", !request.detail.empty()},
        {"expires_at", formatTime(approval.expiresAt)},
        {"callback_url", hook.callbackUrl.empty() ? Json{} : Json(hook.callbackUrl)}};
    return dumpJson(message);
}

std::string epilogueFor(const std::string& headline, const std::string& outcome)
{
    Json message = slackMessage('`' + inert(headline + ' ' + outcome) + '`',
                                Json::array({section(headline), section(outcome)}));
    message["replace_original"] = true;
    return dumpJson(message);
}

std::string alertMessage(const std::string& sentence, const Json& facts)
{
    Json message =
        slackMessage("Cordon: `" + inert(sentence) + '`', Json::array({section(sentence)}));
    message["cordon_alert"] = facts;
    message["cordon_alert"]["version"] = 1;
    return dumpJson(message);
}

RemoteAnswer readAnswer(Scheme scheme, std::string_view body)
try {
    return scheme == Scheme::Slack ? readSlacks(body) : readOwn(body);
} catch (const Json::exception&) {
    reject("a member is missing, or of the wrong type");
}

} // namespace cordon::webhook
