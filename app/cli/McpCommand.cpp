#include "app/cli/Command.h"
#include "app/cli/RunOptions.h"
#include "engine/programs/McpServer.h"

#include <unistd.h>

#include <csignal>

namespace cordon::cli {
namespace {

int serveTools(const Arguments& arguments)
{
    std::signal(SIGPIPE, SIG_IGN);
    OwnSandboxes sandboxes{thisUser(), checkedSandboxParams(arguments), maxMcpSandboxes};
    serveMcp(STDIN_FILENO, STDOUT_FILENO, sandboxes);
    return 0;
}

} // namespace

void addMcpCommand(Commands& commands)
{
    commands.push_back(
        {"mcp", "Give an agent framework sandboxes, as an MCP server on standard input and output",
         sandboxOptions(), serveTools});
}

} // namespace cordon::cli
