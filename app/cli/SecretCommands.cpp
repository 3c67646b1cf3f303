// secret set, ls and rm, and secret grant, grants and revoke.

#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/HiddenInput.h"
#include "app/cli/Output.h"
#include "app/cli/Typed.h"
#include "engine/base/Json.h"
#include "engine/base/SecretValue.h"
#include "engine/base/Text.h"

namespace cordon::cli {
namespace {

using Kind = Parameter::Kind;
using Row = std::vector<std::string>;

/// Masking would also hit ordinary words.
constexpr std::size_t shortValueBytes = 8;

std::string listOf(const Json& names)
{
    return join(names.get<std::vector<std::string>>(), ", ");
}

std::string holderOf(const Json& grant)
{
    const std::string kind = grant.contains("sandbox") ? "sandbox" : "project";
    return kind + ' ' + grant.at(kind).get<std::string>();
}

int report(const Json& result, const std::string& words)
{
    const Json users = result.value("sandboxes", Json::array());
    say(words + (users.empty() ? "" : ", also for " + listOf(users)));
    if (const std::string remark = result.value("remark", ""); !remark.empty())
        say(remark);
    if (result.at("unconfirmed").empty())
        return 0;
    say("no word came from " + listOf(result["unconfirmed"])
        + " that open connections were ended; `cordon stop` ends them");
    return failureStatus;
}

int set(const Arguments& arguments)
{
    const std::string name = arguments.value("NAME");
    requireSecretName(name);
    const SecretValue value =
        SecretValue::fromText(readHiddenInput("Value of " + name, 2 * SecretValue::maxBytes));
    const Json result =
        connectToEngine().call("secret.set", {{"name", name}, {"value", value.reveal()}});
    if (value.reveal().size() < shortValueBytes)
        say("the value is short, so masking may change other text in its hosts' replies");
    return report(result, name + " is set");
}

int remove(const Arguments& arguments)
{
    const std::string name = arguments.value("NAME");
    return report(connectToEngine().call("secret.remove", {{"name", name}}), name + " is removed");
}

int listSecrets(const Arguments& arguments)
{
    const auto rowOf = [](const Json& secret) {
        return Row{secret.at("name"), secret.at("source"),
                   secret.at("set_at").is_null() ? "" : secret["set_at"].get<std::string>(),
                   listOf(secret.at("sandboxes"))};
    };
    printListing(arguments, connectToEngine().call("secret.list").at("secrets"),
                 {"NAME", "SOURCE", "SET", "SANDBOXES"}, rowOf,
                 "no secrets; store one with `cordon secret set NAME`");
    return 0;
}

Json grantParams(const Arguments& arguments)
{
    Json params{{"repository", arguments.value("REPOSITORY")}};
    if (arguments.has("--sandbox"))
        params["sandbox"] = arguments.value("--sandbox");
    else
        params["workspace"] = absolutePath(arguments.value("--workspace", "."));
    return params;
}

int grant(const Arguments& arguments)
{
    Json params = grantParams(arguments);
    params["for"] = arguments.value("--for", "1h");
    const Json granted = connectToEngine().call("secret.grant", params);
    say("the " + holderOf(granted) + " may use its token for "
        + granted.at("repository").get<std::string>() + " for " + params["for"].get<std::string>());
    return 0;
}

int revokeSecret(const Arguments& arguments)
{
    const Json revoked = connectToEngine().call("secret.revoke", grantParams(arguments));
    return report(revoked, "the " + holderOf(revoked) + " no longer has a grant for "
                               + revoked.at("repository").get<std::string>());
}

int listGrants(const Arguments& arguments)
{
    const auto rowOf = [](const Json& each) {
        return Row{each.at("repository"), holderOf(each), each.at("expires_at")};
    };
    printListing(arguments, connectToEngine().call("secret.grants").at("grants"),
                 {"REPOSITORY", "FOR", "ENDS"}, rowOf,
                 "no grants; a git host's token works only for a workspace's own remotes");
    return 0;
}

} // namespace

void addSecretCommands(Commands& commands)
{
    const Parameter name{"NAME", Kind::Required, "The secret's name, such as GITHUB_TOKEN"};
    const Parameter repository{"REPOSITORY", Kind::Required,
                               "Such as github.com/acme/lib, its URL, or 'github.com/*'"};
    const Parameter sandbox{"--sandbox", Kind::Optional, "For this sandbox alone, not its project",
                            "NAME"};
    const Parameter workspace{"--workspace", Kind::Optional,
                              "For the project of this folder; by default the current one", "DIR"};
    commands.push_back(
        {"secret set", "Store a secret, whose value is read from standard input", {name}, set});
    commands.push_back(
        {"secret ls", "List the secrets, without their values", {jsonFlag}, listSecrets});
    commands.push_back(
        {"secret rm", "Remove a secret, and revoke it in running sandboxes", {name}, remove});
    commands.push_back({"secret grant",
                        "Let a git host's token reach another repository, for a limited time",
                        {repository,
                         {"--for", Kind::Optional, "Such as 30m; by default 1h", "TIME"},
                         sandbox,
                         workspace},
                        grant});
    commands.push_back({"secret grants", "List the grants in force", {jsonFlag}, listGrants});
    commands.push_back(
        {"secret revoke", "End a grant", {repository, sandbox, workspace}, revokeSecret});
}

} // namespace cordon::cli
