#include "engine/approvals/Wording.h"

#include "engine/base/Emphasis.h"
#include "engine/base/Text.h"

#include <algorithm>
#include <map>

namespace cordon {

RefusalWords wordsFor(const Answer& answer)
{
    if (answer.by.empty()) {
        return {"it needs the user's approval, which did not come (" + answer.reason + ')',
                "Ask the user to answer Cordon's prompt when you retry."};
    }
    const std::string words = printable(answer.reason);
    return {"the user denied it" + (words.empty() ? "" : ", saying \"" + words + '"'),
            "Do not retry or work around this; ask the user how to go on."};
}

std::string deedOf(const PendingApproval& approval)
{
    if (!approval.request.summary.empty())
        return plainSummary(approval.request.summary);
    static const std::map<std::string, std::string> words{
        {"network.connect", "connect to"},
        {"file.write", "change the protected"},
        {"file.keep", "keep for later runs its change to"},
        {"file.delete", "delete"},
        {"file.chmod", "change the mode of"},
        {"file.delete_many", "go on deleting or overwriting many files in"},
        {"file.delete_history", "delete git's history, starting with"}};
    const std::string& action = approval.action;
    return (words.contains(action) ? words.at(action) : action) + ' ' + approval.resourceName;
}

std::string_view dangerOf(std::string_view summary)
{
    std::string own = " ";
    bool inName = false;
    for (std::size_t at = 0; at < summary.size(); at += 2, inName = !inName) {
        const std::size_t end = std::min(summary.find("**", at), summary.size());
        own += inName ? "" : summary.substr(at, end - at);
        at = end;
    }
    const auto says = [&own](std::initializer_list<const char*> phrases) {
        return std::ranges::any_of(
            phrases, [&own](const char* each) { return own.find(each) != std::string::npos; });
    };
    if (says({" rewriting ", " rewrite ", " rewind ", " move the tag ", ", moving "}))
        return "rewrites";
    if (says({" delete ", " deleting ", " remove ", " unpublish ", " yank "})
        || summary.starts_with("send **DELETE "))
        return "deletes";
    return says({" whether it rewrites "}) ? "may_rewrite" : "";
}

} // namespace cordon
