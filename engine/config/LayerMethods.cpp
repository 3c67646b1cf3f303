#include "engine/config/LayerMethods.h"

#include "engine/agents/AgentPolicy.h"
#include "engine/agents/Agents.h"
#include "engine/api/ApiServer.h"
#include "engine/api/Parameters.h"
#include "engine/audit/AuditLog.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/config/LayerRows.h"
#include "engine/config/UserFile.h"
#include "engine/policy/Trust.h"

#include <mutex>

namespace cordon {
namespace {

/// The layers that a call's `workspace`, `policy` and `agent` make. Calls block.
class Layers {
public:
    Layers(Paths paths, Json params)
        : m_paths{std::move(paths)}, m_params(std::move(params)),
          m_sources{optionalPath(m_params, "workspace"), optionalPath(m_params, "policy")}
    {
        if (m_sources.workspace.empty())
            return;
        if (!std::filesystem::is_directory(m_sources.workspace))
            throw Error{ErrorCode::NotFound,
                        "there is no folder " + printable(m_sources.workspace.native())};
        m_sources.workspace = std::filesystem::canonical(m_sources.workspace);
    }

    [[nodiscard]] Json describe(const std::vector<StoredRule>& approved, const LastUses& uses) const
    {
        Json result{{"warnings", Json::array()}, {"untrusted_remotes", Json::array()}};
        Policy merged;
        try {
            const std::string agent = m_params.value("agent", "");
            merged = loadPolicyFor(agent.empty() ? AgentProfile{} : agentProfile(m_paths, agent),
                                   m_paths, m_sources);
            result["warnings"] = merged.warnings;
            if (!m_sources.workspace.empty())
                result["untrusted_remotes"] = untrustedRemotes(m_paths, m_sources);
        } catch (const Error& problem) {
            result["warnings"].push_back(problem.what());
        }
        Json& layers = result["layers"];
        layers.push_back({{"layer", "built_in"}, {"rules", builtInRows(merged, uses)}});
        for (const std::string layer : {"administrator", "user", "project", "run"}) {
            if (!pathOf(layer).empty())
                layers.push_back(describeFile(layer, uses));
        }
        layers.push_back({{"layer", "approvals"}, {"rules", rowsOfApprovals(approved, uses)}});
        return result;
    }

    /// Returns what to record, unless nothing changed.
    [[nodiscard]] std::optional<Event> edit() const
    {
        const std::string layer = m_params.value("layer", "");
        if (pathOf(layer).empty()) {
            throw Error{
                ErrorCode::InvalidInput,
                "layer is administrator, user, project with a workspace, or run with a policy"};
        }
        UserFile file = open(layer);
        Layer said;
        std::string text = file.edited(m_params, [&](const std::string& draft) {
            said = parseLayer(draft, printable(file.path().native()));
        });
        const PolicyFile next{file.path(), std::move(text), std::move(said)};
        if (next.text == file.text())
            return std::nullopt;
        // The user's own change must not make anything else in the file count.
        const bool trusts = layer == "project" && holdsNothingUntrusted(file);
        const std::string certificates =
            trusts || layer != "project" ? next.readCertificates() : "";
        file.save(next.text);
        Event event = file.changeEvent(m_params);
        if (trusts) {
            storeTrust(m_paths, m_sources.workspace, trustDigest(next, certificates));
            Json params = parseJson(event.inputParams);
            params["trusted"] = true;
            event.inputParams = dumpJson(params);
        }
        return event;
    }

private:
    [[nodiscard]] Path pathOf(const std::string& layer) const
    {
        if (layer == "project" && !m_sources.workspace.empty())
            return m_sources.workspace / ".cordon.toml";
        if (layer == "administrator")
            return m_sources.administratorFile;
        if (layer == "user")
            return m_paths.config / "policy.toml";
        return layer == "run" ? m_sources.file : Path{};
    }

    [[nodiscard]] UserFile open(const std::string& layer) const
    {
        if (layer == "run")
            return UserFile{std::filesystem::weakly_canonical(pathOf(layer)),
                            UserFile::Place::Workspace};
        return UserFile{pathOf(layer),
                        layer == "project" ? UserFile::Place::Workspace : UserFile::Place::Own};
    }

    [[nodiscard]] Json trustIn(const UserFile& file) const
    {
        const PolicyFile read{file.path(), file.text(),
                              parseLayer(file.text(), printable(file.path().native()))};
        const ProjectPolicy project = inspectProjectPolicy(m_paths, m_sources, read);
        return {{"trusted", trustedCertificates(m_paths, read).has_value()},
                {"widens", project.widens},
                {"trust_digest", project.digest}};
    }

    [[nodiscard]] bool holdsNothingUntrusted(const UserFile& file) const
    try {
        const Json trust = trustIn(file);
        return trust["trusted"] == true || trust["widens"].empty();
    } catch (const Error&) {
        return false;
    }

    [[nodiscard]] Json describeFile(const std::string& layer, const LastUses& uses) const
    {
        Json result{{"layer", layer},
                    {"file", validUtf8(pathOf(layer).native())},
                    {"rules", Json::array()},
                    {"problem", nullptr}};
        try {
            const UserFile file = open(layer);
            result.update(file.describe());
            result["rules"] = rowsOfFile(file, uses);
            if (layer == "project")
                result.update(trustIn(file));
        } catch (const Error& problem) {
            result["problem"] = problem.what();
        }
        return result;
    }

    Paths m_paths;
    Json m_params;
    PolicySources m_sources;
};

} // namespace

void addLayerMethods(ApiServer& api, Worker& worker, const Paths& paths, const RuleStore& rules,
                     const RuleUse& use, AuditLog& log)
{
    api.add("policy.layers", Role::Operator, [&worker, paths, &rules, &use](const Call& call) {
        call.replyFrom(worker,
                       [paths, params = call.params(), approved = rules.all(), uses = use.uses()] {
                           return Layers{paths, params}.describe(approved, uses);
                       });
    });
    const auto oneAtATime = std::make_shared<std::mutex>();
    api.add("policy.edit", Role::Operator, [&worker, paths, &log, oneAtATime](const Call& call) {
        const auto event = std::make_shared<std::optional<Event>>();
        worker.run(
            [paths, params = call.params(), event, oneAtATime] {
                const std::scoped_lock held{*oneAtATime};
                *event = Layers{paths, params}.edit();
            },
            [call, event, &log](const Error* failure) {
                if (failure != nullptr)
                    call.fail(*failure);
                else if (*event)
                    log.append(**event, [call] { call.reply({{"changed", true}}); });
                else
                    call.reply({{"changed", false}});
            });
    });
}

} // namespace cordon
