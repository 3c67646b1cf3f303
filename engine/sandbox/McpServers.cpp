#include "engine/sandbox/McpServers.h"

#include "engine/audit/AuditLog.h"
#include "engine/base/Json.h"
#include "engine/base/Sockets.h"
#include "engine/base/Text.h"
#include "engine/image/Tools.h"
#include "engine/secrets/SecretStore.h"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>
#include <csignal>

namespace cordon {
namespace {

constexpr std::size_t maxRunning = 16;
constexpr std::chrono::seconds lookEvery{1};

/// What a program needs to run as the user. The engine's other variables may hold keys.
std::vector<std::string> basicVariables()
{
    return inherited({"HOME", "PATH", "USER", "LOGNAME", "SHELL", "LANG", "LC_ALL", "TMPDIR",
                      "XDG_RUNTIME_DIR", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "SSL_CERT_FILE"});
}

} // namespace

class McpServers::Running {
public:
    Running(SandboxServices& services, const Launch& launch, Fd socket)
        : m_worker{services.worker}, m_process{std::make_shared<Process>(launch)},
          m_socket{std::move(socket)}, m_timer{services.loop}
    {
    }
    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;

    ~Running()
    {
        // Its id stays its own, and its group's, until it is waited for.
        kill(-m_process->id().pid, SIGKILL);
        m_worker.run([process = m_process] { process->kill(); }, [](const Error*) {});
    }

    [[nodiscard]] bool isOver() const
    {
        pollfd closed{m_socket.get(), 0, 0};
        return poll(&closed, 1, 0) > 0 || m_process->endsWithin({});
    }

    void whenOver(Callback then)
    {
        m_timer.start(lookEvery, [this, then = std::move(then)] {
            if (isOver())
                then();
            else
                whenOver(then);
        });
    }

private:
    Worker& m_worker;
    std::shared_ptr<Process> m_process;
    /// The server's end, kept to see the warden close the other.
    Fd m_socket;
    Timer m_timer;
};

McpServers::McpServers(SandboxServices& services, const SandboxRecord& record)
    : m_services{services}, m_record{record}
{
}

McpServers::~McpServers() = default;

void McpServers::start(const Call& call)
{
    const auto& servers = m_record.policy->traffic.mcpServers;
    const std::string name = call.params().at("server");
    const auto server = std::ranges::find(servers, name, &McpServer::name);
    if (server == servers.end())
        throw Error{ErrorCode::Forbidden, "the policy has no such MCP server"};
    addSecrets(call, *server, {});
}

void McpServers::addSecrets(const Call& call, const McpServer& server,
                            std::vector<std::string> variables)
{
    if (variables.size() == server.secrets.size()) {
        launch(call, server, variables);
        return;
    }
    const std::string& name = server.secrets[variables.size()];
    const auto found =
        m_lifetime.guard([this, call, server, name, variables = std::move(variables)](
                             const SecretValue& value, const Error* failure) {
            if (failure != nullptr) {
                call.fail(*failure);
                return;
            }
            std::vector<std::string> more = variables;
            more.push_back(name + '=' + value.reveal());
            call.attempt([&] { addSecrets(call, server, std::move(more)); });
        });
    const auto& bindings = m_record.policy->traffic.secrets;
    const auto binding = std::ranges::find(bindings, name, &SecretBinding::name);
    if (binding == bindings.end())
        m_services.secrets.value(name, found);
    else
        m_services.secrets.value(*binding, found);
}

void McpServers::requireOutOfReach(const McpServer& server, const Path& file) const
{
    std::vector<Mount> mounts = m_record.shared;
    std::ranges::transform(m_record.granted, std::back_inserter(mounts), &GrantedMount::mount);
    // Each folder on the way as well, since a link there could be turned elsewhere.
    for (Path step = file; step.has_relative_path(); step = step.parent_path()) {
        const Path real = weakly_canonical(step);
        const auto holds = [&real](const Mount& mount) {
            return mount.writable && isWithin(real, mount.host);
        };
        if (std::ranges::any_of(mounts, holds)) {
            throw Error{ErrorCode::Forbidden,
                        "the sandbox can change " + file.string() + ", which " + server.name
                            + " would run on the host; the user must move it out of the workspace"};
        }
    }
}

void McpServers::launch(const Call& call, const McpServer& server,
                        const std::vector<std::string>& secrets)
{
    m_running.remove_if([](const Running& each) { return each.isOver(); });
    if (m_running.size() == maxRunning)
        throw Error{ErrorCode::Conflict, "too many MCP servers run for this sandbox"};
    Launch launch{.arguments = server.command,
                  .environment = basicVariables(),
                  .folder = "/",
                  .detached = true};
    std::string& name = launch.arguments.at(0);
    const auto program =
        name.find('/') == std::string::npos ? findProgram(name) : launch.folder / name;
    if (!program)
        throw Error{ErrorCode::NotFound, "the host has no program " + printable(name)};
    requireOutOfReach(server, name = *program);
    // An interpreter's script.
    const auto script =
        std::ranges::find_if(server.command.begin() + 1, server.command.end(),
                             [](const std::string& word) { return !word.starts_with('-'); });
    std::error_code absent;
    if (script != server.command.end() && is_regular_file(launch.folder / *script, absent))
        requireOutOfReach(server, launch.folder / *script);
    launch.environment->insert(launch.environment->begin(), secrets.begin(), secrets.end());

    auto [ours, theirs] = makeSocketPair();
    checked(fcntl(theirs.get(), F_SETFL, 0), "prepare an MCP server's input");
    launch.descriptors = {{STDIN_FILENO, theirs.get()}, {STDOUT_FILENO, theirs.get()}};
    const auto place = m_running.emplace(m_running.end(), m_services, launch, std::move(theirs));
    place->whenOver([this, place] { m_running.erase(place); });
    m_services.audit.append(
        {.subject = m_record.subject(),
         .source = Source::System,
         .action = "mcp.start",
         .resourceType = "mcp_server",
         .resourceName = server.name,
         .inputParams = dumpJson({{"program", name}, {"secrets", server.secrets}})});
    call.reply({{"passenger", true}}, std::move(ours));
}

} // namespace cordon
