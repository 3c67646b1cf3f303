#pragma once

#include "engine/rpc/Peer.h"
#include "engine/sandbox/Record.h"
#include "engine/sandbox/Services.h"

#include <list>

namespace cordon {

/// The policy's MCP servers that one warden has had started on the host. A warden chooses only
/// which. Each ends when the warden closes its socket, and all when this is destroyed.
class McpServers {
public:
    /// Both must outlive it.
    McpServers(SandboxServices& services, const SandboxRecord& record);
    ~McpServers();

    /// Replies with a socket to the server's standard input and output.
    void start(const Call& call);

private:
    class Running;

    void addSecrets(const Call& call, const McpServer& server, std::vector<std::string> variables);
    void launch(const Call& call, const McpServer& server, const std::vector<std::string>& secrets);
    void requireOutOfReach(const McpServer& server, const Path& file) const;

    SandboxServices& m_services;
    const SandboxRecord& m_record;
    std::list<Running> m_running;
    Lifetime m_lifetime;
};

} // namespace cordon
