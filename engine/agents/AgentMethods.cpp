#include "engine/agents/AgentMethods.h"

#include "engine/agents/AgentPolicy.h"
#include "engine/agents/Agents.h"
#include "engine/agents/CacheJobs.h"
#include "engine/api/ApiServer.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"

namespace cordon {
namespace {

Json describeAgent(const Paths& paths, const std::string& name)
{
    Json agent{{"name", name},         {"title", name},        {"source", nullptr},
               {"file", nullptr},      {"installed", nullptr}, {"problem", nullptr},
               {"keys", Json::array()}};
    try {
        const AgentProfile profile = agentProfile(paths, name);
        agent["title"] = profile.title;
        agent["keys"] = keysOf(profile);
        if (!profile.file.empty())
            agent["file"] = validUtf8(profile.file.native());
        if (!profile.package)
            return agent;
        agent["source"] = profile.package->registry == AgentPackage::Registry::Npm ? "npm" : "pypi";
        if (const auto install = findAgent(paths, profile))
            agent["installed"] = install->version;
    } catch (const Error& problem) {
        agent["problem"] = problem.what();
    }
    return agent;
}

void serveAgentUpdate(const CacheJobs& jobs, const Paths& paths, const Call& call)
{
    const AgentProfile profile = agentProfile(paths, call.params().at("agent"));
    if (!profile.package)
        throw Error{ErrorCode::InvalidInput, profile.name + " has nothing to install"};
    const Event event{.source = Source::User,
                      .action = "agent.install",
                      .resourceType = "agent",
                      .resourceName = profile.name};
    jobs.run(call, event, "updated", [=](const Progress& progress) {
        const bool updated = updateAgent(paths, profile, progress).installed;
        Json agent = describeAgent(paths, profile.name);
        agent["updated"] = updated;
        return agent;
    });
}

} // namespace

void addAgentMethods(ApiServer& server, const CacheJobs& jobs, const Paths& paths)
{
    server.add("agent.update", Role::Operator,
               [jobs, paths](const Call& call) { serveAgentUpdate(jobs, paths, call); });
    server.add("agent.list", Role::Observer, [paths](const Call& call) {
        Json agents = Json::array();
        for (const std::string& name : agentNames(paths))
            agents.push_back(describeAgent(paths, name));
        call.reply({{"agents", agents}});
    });
}

} // namespace cordon
