#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "app/cli/Typed.h"
#include "app/cli/VerdictText.h"
#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Process.h"
#include "engine/base/Text.h"
#include "engine/crypto/Ed25519.h"
#include "engine/proof/Signer.h"
#include "engine/proof/Verdict.h"

namespace cordon::cli {
namespace {

/// The parameters of audit.verify.
Json paramsOf(const Arguments& arguments)
{
    Json params = Json::object();
    if (arguments.has("--key")) {
        const std::string typed = arguments.value("--key");
        // A file of that name must not stand in for a fingerprint that was typed.
        const bool isFile =
            !asciiLower(trimmed(typed)).starts_with("sha256:")
            && trimmed(typed).find_first_not_of("0123456789abcdefABCDEF") != std::string::npos
            && !trimmed(typed).starts_with("-----");
        params["key"] = fingerprintIn(isFile ? PlainFile{typed}.text() : typed);
    }
    for (const auto& [option, name] :
         {std::pair{"FILE", "file"}, {"--checkpoint", "checkpoint"}, {"--tsa-ca", "tsa_ca"}}) {
        if (arguments.has(option))
            params[name] = absolutePath(arguments.value(option));
    }
    return params;
}

Json verifyFile(const Json& params)
{
    using SteadyClock = std::chrono::steady_clock;
    const auto expected = Expectations::from(
        params.value("key", ""), params.value("checkpoint", ""), params.value("tsa_ca", ""));
    auto lastWord = SteadyClock::now();
    const auto progress = [&lastWord](std::int64_t done, std::int64_t total) {
        if (SteadyClock::now() - lastWord < std::chrono::seconds{1})
            return;
        lastWord = SteadyClock::now();
        say("verifying the export: " + std::to_string(done * 100 / total) + '%');
    };
    return verdictOn(examineFile(params.value("file", ""), expected, progress), expected,
                     ownPublicKey(Paths::fromEnvironment()));
}

/// Null unless the engine's program, without starting, finds the log damaged.
Json findDamage(const Json& params)
{
    Launch launch;
    launch.arguments = {siblingProgram("cordond"), "--verify-log", dumpJson(params)};
    launch.descriptors = {{STDERR_FILENO, STDERR_FILENO}};
    const Finished checked = runProgram(launch);
    const Json verdict = checked.status == 0 ? parseJson(checked.output) : Json{};
    return verdict.contains("ok") && verdict.at("ok") == false ? verdict : Json{};
}

Json verifyLog(const Json& params)
{
    std::optional<Client> engine;
    try {
        engine.emplace(connectToEngine());
    } catch (const Error& error) {
        Json verdict = error.code() == ErrorCode::Unavailable ? findDamage(params) : Json{};
        if (verdict.is_null())
            throw;
        say(error.what());
        return verdict;
    }
    Json verdict = engine->call("audit.verify", params);
    // An engine from before an upgrade would ignore what it was asked to compare.
    if (!verdict.contains("kind"))
        throw Error{ErrorCode::Unsupported, "the engine is older; run `cordon engine stop` first"};
    return verdict;
}

int verify(const Arguments& arguments)
{
    const Json params = paramsOf(arguments);
    const Json verdict = params.contains("file") ? verifyFile(params) : verifyLog(params);
    (arguments.has("--json") ? printJson : printVerdict)(verdict);
    return verdict.at("ok").get<bool>() ? 0 : 1;
}

int checkpoint(const Arguments& arguments)
{
    Json params{{"stamp", arguments.has("--stamp")}};
    if (arguments.has("--output"))
        params["output"] = absolutePath(arguments.value("--output"));
    Client engine = connectToEngine();
    if (arguments.has("--stamp"))
        engine.call("audit.reload");
    const Json result = engine.call("audit.checkpoint", params);
    if (arguments.has("--json") || !arguments.has("--output")) {
        printJson(result);
        return 0;
    }
    say("wrote the checkpoint of event " + dumpJson(result.at("size"))
        + (result.contains("stamped_by") ? ", stamped by " + result.value("stamped_by", "") + ','
                                         : "")
        + " to " + printable(params.value("output", "")) + "; keep it off this machine");
    return 0;
}

int showKey(const Arguments& arguments)
{
    const Paths paths = Paths::fromEnvironment();
    if (ownPublicKey(paths).empty())
        std::ignore = connectToEngine();
    const std::string key = ownPublicKey(paths);
    if (key.empty())
        throw Error{ErrorCode::Storage, "the signing key is missing or cannot be read"};
    if (arguments.has("--json")) {
        printJson(
            {{"fingerprint", fingerprintOf(key)}, {"key", toHex(key)}, {"pem", publicKeyPem(key)}});
        return 0;
    }
    // PEM allows text before it, so the output as a whole is a file for --key.
    printLine(fingerprintOf(key));
    for (const std::string& line : split(publicKeyPem(key), '\n'))
        printLine(line);
    return 0;
}

} // namespace

void addVerifyCommand(Commands& commands)
{
    using Kind = Parameter::Kind;
    commands.push_back(
        {"audit verify",
         "Check that the log or an export is unaltered; status 1 if it is not",
         {{"FILE", Kind::Optional, "An export or a receipt to check instead of the log"},
          {"--key", Kind::Optional, "The expected signer: a fingerprint, a key, or its file",
           "KEY"},
          {"--checkpoint", Kind::Optional,
           "Compare with a checkpoint, an export or a collector's file", "FILE"},
          {"--tsa-ca", Kind::Optional, "Require a time stamp that this PEM authority certifies",
           "FILE"},
          jsonFlag},
         verify});
    commands.push_back(
        {"audit checkpoint",
         "Print the log's signed root, to keep elsewhere",
         {{"--output", Kind::Optional, "Write it to this file", "FILE"},
          {"--stamp", Kind::Flag, "Have the RFC 3161 service of audit.toml stamp it"},
          jsonFlag},
         checkpoint});
    commands.push_back({"audit key",
                        "Print the fingerprint and the public half of this machine's signing key",
                        {jsonFlag},
                        showKey});
}

} // namespace cordon::cli
