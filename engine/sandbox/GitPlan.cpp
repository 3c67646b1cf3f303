#include "engine/sandbox/GitPlan.h"

#include "engine/actions/Action.h"
#include "engine/base/Quoting.h"
#include "engine/base/Text.h"
#include "engine/masks/SecretText.h"
#include "engine/sandbox/GitSigner.h"
#include "engine/wire/Protocol.h"

#include <re2/re2.h>

namespace cordon {
namespace {

const std::string ignoreFile = "/etc/gitignore";

std::string gitValue(const std::string& text)
{
    std::string quoted = doubleQuoted(text);
    RE2::GlobalReplace(&quoted, "\n", R"(\\n)");
    return quoted;
}

std::string gitLines(const std::string& key, const std::string& value)
{
    const std::size_t dot = key.find('.');
    return '[' + key.substr(0, dot) + "]\n\t" + key.substr(dot + 1) + " = " + gitValue(value)
           + '\n';
}

/// In a variable, which outranks the repository's own settings.
void addSigning(Prepared& prepared, const Spec& spec, const GitSettings& git)
{
    const bool always = git.isOn("commit.gpgsign");
    if (!always && !git.isOn("tag.gpgsign") && git.value("user.signingkey").empty())
        return;
    const GitSigner signer{spec};
    std::string obstacle = signer.obstacle();
    if (!denialOf(prepared.policy.traffic, "git.sign").empty())
        obstacle = "the policy denies git.sign";
    std::map<std::string, std::string> settings{{"commit.gpgsign", "false"},
                                                {"tag.gpgsign", "false"}};
    if (obstacle.empty()) {
        const bool isSsh = signer.format() == "ssh";
        settings = {{"commit.gpgsign", always ? "true" : "false"},
                    {"tag.gpgsign", git.isOn("tag.gpgsign") ? "true" : "false"},
                    {"gpg.format", isSsh ? "ssh" : "openpgp"},
                    {isSsh ? "gpg.ssh.program" : "gpg.program", gitSignProgram},
                    {"user.signingkey", "the-key-of-the-host"}};
    } else if (always) {
        prepared.policy.warnings.push_back(
            "your git signs commits, but this sandbox's will be unsigned: " + obstacle
            + ". To sign them afterwards, run `git rebase --force-rebase --gpg-sign BASE`");
    }
    std::vector<std::string> words;
    words.reserve(settings.size());
    for (const auto& [key, value] : settings)
        words.push_back('\'' + key + '=' + value + '\'');
    prepared.plan.environment.try_emplace("GIT_CONFIG_PARAMETERS", join(words, " "));
}

} // namespace

void addGitToPlan(Prepared& prepared, const Spec& spec)
{
    static const RE2 plainKey{R"([a-z]+\.[a-z][a-z0-9-]*)"};
    const GitSettings& git = spec.git.value();
    // A mirror's files have other inodes than the index knows, so git would read, and copy, all.
    std::string text = spec.review ? "[core]\n\tcheckStat = minimal\n\ttrustctime = false\n" : "";
    text += gitLines("safe.directory", "*") + gitLines("core.excludesfile", ignoreFile);
    for (const auto& [key, value] : {std::pair{"user.name", git.name}, {"user.email", git.email}})
        text += value.empty() ? "" : gitLines(key, value);
    for (const auto& [key, value] : git.more) {
        if (!RE2::FullMatch(key, plainKey) || key.starts_with("gpg.") || key.ends_with(".gpgsign")
            || key == "user.signingkey")
            continue;
        const auto spans = secretsInText(value);
        // The hash of git's empty tree is in many an alias.
        const auto isSecret = [&value](const TextSpan& span) {
            return !span.in(value).starts_with("4b825dc642cb6eb9a060e54bf8d69288fbee4904");
        };
        if (std::ranges::none_of(spans, isSecret))
            text += gitLines(key, value);
        else
            prepared.policy.warnings.push_back("git's " + key + " is left out: it holds a secret");
    }
    prepared.plan.files["/etc/gitconfig"].insert(0, text);
    prepared.plan.files[ignoreFile] = git.ignores;
    if (git.ignoresTooLarge)
        prepared.policy.warnings.emplace_back(
            "git's global ignore file is left out: it is over 256 KiB. In this sandbox, "
            "`git add` takes the files that only it ignores");
    addSigning(prepared, spec, git);
}

} // namespace cordon
