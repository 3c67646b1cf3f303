// init and env.

#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "app/cli/Typed.h"
#include "engine/base/Files.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"

#include <unistd.h>

#include <iostream>

namespace cordon::cli {
namespace {

const Parameter projectOption{"--workspace", Parameter::Kind::Optional,
                              "The project's folder (default: this one)", "DIR"};

Json projectParams(const Arguments& arguments)
{
    return {{"workspace", absolutePath(arguments.value("--workspace", "."))}};
}

int initProject(const Arguments& arguments)
{
    Client engine = connectToEngine();
    Json params = projectParams(arguments);
    Json proposal = engine.call("project.propose", params);
    const bool quiet = arguments.has("--json");
    const bool found = !proposal.at("manifests").empty();
    if (!quiet && found) {
        std::vector<std::string> names = proposal.at("manifests");
        if (constexpr std::size_t most = 8; names.size() > most) {
            names[most - 1] = std::to_string(names.size() - most + 1) + " more";
            names.resize(most);
        }
        say("from " + printable(join(names, ", ")) + ':');
        std::cout << textOf(proposal, "text") << std::flush;
    }
    for (const Json& note : quiet ? Json::array() : proposal.at("notes"))
        say(textOf(note));

    const bool writes = found && proposal.at("exists") == false
                        && (arguments.has("--yes")
                            || (!quiet && isatty(STDIN_FILENO) == 1
                                && confirms("Write this to .cordon.toml, and trust it?")));
    if (writes) {
        params.update({{"layer", "project"}, {"text", proposal.at("text")}});
        engine.call("policy.edit", params);
    }
    proposal["written"] = writes;
    return report(arguments, proposal,
                  writes   ? "wrote and trusted .cordon.toml; the next run follows it"
                  : !found ? "found no manifest of Node, Python, Rust, Go or CMake; the default "
                             "image and policy need no file"
                  : proposal.at("exists") == true
                      ? "nothing was written: the project has a .cordon.toml already"
                      : "nothing was written; `cordon init --yes` writes it");
}

std::string seenAs(const Json& secret)
{
    if (secret.at("as") == "bound")
        return "a placeholder, which works at " + join(secret.at("hosts"), ", ");
    return secret.at("as") == "revealed" ? "the real value" : "a placeholder";
}

int listEnv(const Arguments& arguments)
{
    const Json secrets = connectToEngine().call("env.list", projectParams(arguments)).at("secrets");
    const auto rowOf = [](const Json& secret) -> std::vector<std::string> {
        return {secret.at("file"), secret.at("name").is_null() ? "-" : textOf(secret, "name"),
                seenAs(secret)};
    };
    printListing(arguments, secrets, {"FILE", "NAME", "A SANDBOX GETS"}, rowOf,
                 "no untracked .env or key file in this folder or below it holds a secret");
    return 0;
}

int chooseEnv(const Arguments& arguments, const std::string& as)
{
    Json params = projectParams(arguments);
    const std::string what = arguments.value("NAME");
    const Path folder = params.at("workspace").get<std::string>();
    const bool isFile =
        !arguments.has("--file") && (what.starts_with('.') || is_regular_file(folder / what));
    params.update({{"as", as},
                   {"name", isFile ? "" : what},
                   {"file", isFile ? what : arguments.value("--file")}});
    if (as == "bound")
        params["hosts"] = arguments.all("HOST");
    const Json secret = connectToEngine().call("env.set", params);
    const std::string name = textOf(secret, "name");
    return report(arguments, secret,
                  "for " + (name.empty() ? "each secret" : name) + " in " + textOf(secret, "file")
                      + ", this project's sandboxes get " + seenAs(secret)
                      + (as == "bound" ? ", from their next start" : ""));
}

} // namespace

void addProjectCommands(Commands& commands)
{
    using Kind = Parameter::Kind;
    const Parameter secret{"NAME", Kind::Required, "A name of `cordon env ls`, or a whole file"};
    const Parameter file{"--file", Kind::Optional, "The file that has it, if several do", "FILE"};
    const auto choosing = [](const char* as) {
        return [as](const Arguments& arguments) { return chooseEnv(arguments, as); };
    };
    commands.push_back(
        {"init",
         "Propose a recipe and a policy from the project's manifests",
         {{"--yes", Kind::Flag, "Write and trust it without asking"}, projectOption, jsonFlag},
         initProject});
    commands.push_back({"env ls",
                        "List the secrets that a sandbox sees as placeholders",
                        {projectOption, jsonFlag},
                        listEnv});
    commands.push_back({"env bind",
                        "Put a value in for its placeholder, on the way to these hosts",
                        {{"NAME", Kind::Required, "A name of `cordon env ls`"},
                         {"HOST", Kind::Repeated, "Such as api.stripe.com"},
                         file,
                         projectOption,
                         jsonFlag},
                        choosing("bound")});
    commands.push_back({"env reveal",
                        "Let the project's sandboxes read the real value",
                        {secret, file, projectOption, jsonFlag},
                        choosing("revealed")});
    commands.push_back({"env hide",
                        "Go back to a placeholder that works nowhere",
                        {secret, file, projectOption, jsonFlag},
                        choosing("placeholder")});
}

} // namespace cordon::cli
