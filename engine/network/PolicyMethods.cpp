#include "engine/network/PolicyMethods.h"

#include "engine/api/ApiServer.h"
#include "engine/api/Parameters.h"
#include "engine/audit/AuditLog.h"
#include "engine/audit/Snapshot.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/network/Explanation.h"
#include "engine/network/RequestExplanation.h"
#include "engine/network/RuleEvents.h"
#include "engine/network/Suggestion.h"
#include "engine/policy/PolicyFile.h"
#include "engine/policy/PolicyLoader.h"
#include "engine/policy/Project.h"

namespace cordon {
namespace {

Path requiredPath(const Call& call, const std::string& name)
{
    Path path = optionalPath(call.params(), name);
    if (path.empty())
        throw Error{ErrorCode::InvalidInput, name + " is required"};
    return path;
}

PolicySources sourcesOf(const Call& call, Path workspace)
{
    PolicySources sources{std::move(workspace)};
    if (const Json variables = call.params().value("tool_env", Json{}); !variables.is_null())
        sources.variables = variables.get<Variables>();
    return sources;
}

/// Trust in the project's file never brings trust in a remote with it: the user has read only one.
Json trustProject(const Paths& paths, const PolicySources& sources, const Json& params)
{
    const auto requireAsShown = [&params](const char* member, const Json& present) {
        if (params.contains(member) && params[member] != present)
            throw Error{ErrorCode::Conflict,
                        "it has changed since it was shown, so nothing was trusted"};
    };
    const bool remotes = params.value("remotes", false);
    const bool hasFile = std::filesystem::exists(
        std::filesystem::symlink_status(sources.workspace / ".cordon.toml"));
    if (remotes || (!hasFile && !untrustedRemotes(paths, sources).empty())) {
        if (!remotes)
            requireAsShown("digest", nullptr);
        requireAsShown("untrusted_remotes", untrustedRemotes(paths, sources));
        return {{"file", nullptr},
                {"digest", nullptr},
                {"widens", Json::array()},
                {"remotes", trustWorkspaceRemotes(paths, sources)},
                {"untrusted_remotes", Json::array()}};
    }
    const ProjectPolicy project = inspectProjectPolicy(paths, sources);
    const std::vector<std::string> untrusted = untrustedRemotes(paths, sources);
    requireAsShown("digest", project.digest);
    trustProjectPolicy(paths, project);
    return {{"file", validUtf8(project.file.string())},
            {"digest", project.digest},
            {"widens", project.widens},
            {"remotes", Json::array()},
            {"untrusted_remotes", untrusted}};
}

Event trustEvent(const Json& result, const Path& workspace)
{
    Event event{.source = Source::User, .action = "policy.change"};
    const bool ofFile = !result.at("file").is_null();
    event.resourceType = ofFile ? "file" : "workspace";
    event.resourceName =
        ofFile ? result.at("file").get<std::string>() : validUtf8(workspace.native());
    event.inputParams = ofFile ? dumpJson({{"change", "trust"},
                                           {"digest", result.at("digest")},
                                           {"widens", result.at("widens")}})
                               : dumpJson({{"change", "trust"}, {"remotes", result.at("remotes")}});
    return event;
}

class PolicyService {
public:
    PolicyService(Worker& worker, Paths paths, RuleStore& rules, AuditLog& log,
                  SandboxPolicyLookup lookUp)
        : m_worker{worker}, m_paths{std::move(paths)}, m_rules{rules}, m_log{log},
          m_lookUp{std::move(lookUp)}
    {
    }

    void check(const Call& call) const
    {
        call.replyFrom(m_worker, [file = requiredPath(call, "file")] {
            std::vector<std::string> warnings = checkPolicyFile(file);
            if (const auto read = PolicyFile::read(file, PolicyFile::Links::Follow))
                append(warnings, unknownActions(read->layer.traffic));
            return Json{{"warnings", warnings}};
        });
    }

    void explain(const Call& call) const
    {
        const std::string target = call.params().at("target");
        PolicySources sources = sourcesOf(call, optionalPath(call.params(), "workspace"));
        sources.file = optionalPath(call.params(), "policy");
        SandboxPolicy sandbox;
        if (const Json name = call.params().value("sandbox", Json{}); !name.is_null()) {
            if (!sources.file.empty()) {
                throw Error{ErrorCode::InvalidInput, "a sandbox keeps the policy it started with; "
                                                     "give a sandbox or a policy file, not both"};
            }
            sandbox = m_lookUp(name.get<std::string>());
        }
        if (sandbox.workspace.empty())
            sandbox.workspace = sources.workspace;

        call.replyFrom(
            m_worker, [target, sources, sandbox, paths = m_paths, stored = m_rules]() mutable {
                if (!sandbox.policy) {
                    if (!sources.workspace.empty())
                        sandbox.projectKey = projectOf(sources.workspace).key;
                    sandbox.policy = std::make_shared<const Policy>(loadPolicy(paths, sources));
                }
                return explainTarget(target, *sandbox.policy, sandbox.workspace,
                                     stored.rulesFor(sandbox.id, sandbox.projectKey));
            });
    }

    void trust(const Call& call) const
    {
        const auto result = std::make_shared<Json>();
        const PolicySources sources = sourcesOf(call, requiredPath(call, "workspace"));
        m_worker.run(
            [result, paths = m_paths, sources, params = call.params()] {
                *result = trustProject(paths, sources, params);
            },
            [result, call, &log = m_log, workspace = sources.workspace](const Error* failure) {
                if (failure)
                    call.fail(*failure);
                else
                    log.append(trustEvent(*result, workspace),
                               [call, result] { call.reply(*result); });
            });
    }

    void suggest(const Call& call) const
    {
        const std::string sandbox = call.params().at("sandbox");
        m_log.whenSettled([this, call, sandbox] {
            call.replyFrom(m_worker, [log = m_log.source(), sandbox] {
                return Json{{"policy", suggestPolicy(log, sandbox)}};
            });
        });
    }

    void listRules(const Call& call) const
    {
        Json rules = Json::array();
        for (const StoredRule& rule : m_rules.all())
            rules.push_back(ruleJson(rule));
        call.reply({{"rules", rules}});
    }

    void removeRule(const Call& call) const
    {
        const StoredRule rule = m_rules.remove(call.params().at("id"));
        m_log.append(ruleEvent(rule, "remove"), [call, rule] { call.reply(ruleJson(rule)); });
    }

private:
    Worker& m_worker;
    Paths m_paths;
    RuleStore& m_rules;
    AuditLog& m_log;
    SandboxPolicyLookup m_lookUp;
};

} // namespace

void addPolicyMethods(ApiServer& api, Worker& worker, const Paths& paths, RuleStore& rules,
                      AuditLog& log, SandboxPolicyLookup lookUp)
{
    const auto service =
        std::make_shared<PolicyService>(worker, paths, rules, log, std::move(lookUp));
    const auto add = [&](const std::string& method, Role needed, auto member) {
        api.add(method, needed, std::bind_front(member, service));
    };
    add("policy.check", Role::Operator, &PolicyService::check);
    add("policy.explain", Role::Operator, &PolicyService::explain);
    add("policy.trust", Role::Operator, &PolicyService::trust);
    add("policy.suggest", Role::Observer, &PolicyService::suggest);
    add("rule.list", Role::Observer, &PolicyService::listRules);
    add("rule.remove", Role::Operator, &PolicyService::removeRule);
}

} // namespace cordon
