#include "app/cli/DemoStage.h"

#include "engine/base/Error.h"
#include "engine/base/Process.h"
#include "engine/base/Resources.h"
#include "engine/base/Text.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <array>

namespace cordon::cli {
namespace {

void serveTaxRate(const Fd& listener)
{
    constexpr std::string_view reply =
        "HTTP/1.1 200 OK\r\nContent-Length: 17\r\nConnection: close\r\n\r\nThe tax is 20 %.\n";
    while (const Fd client{accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
        const timeval patience{5, 0};
        setsockopt(client.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
        if (std::array<char, 4096> request{};
            read(client.get(), request.data(), request.size()) > 0)
            send(client.get(), reply.data(), reply.size(), MSG_NOSIGNAL);
    }
}

void makeRepository(const Path& folder)
{
    for (const std::string& name : resourcesIn("demo/shop"))
        writeFile(makePrivateFolder(folder) / Path{name}.filename(), resource(name), 0644);
    const std::vector<std::vector<std::string>> steps{
        {"init", "--quiet", "--initial-branch=main"},
        {"config", "user.name", "Cordon demo"},
        {"config", "user.email", "demo@cordon.invalid"},
        {"add", "."},
        {"commit", "--quiet", "--message=Open the shop"}};
    for (std::vector<std::string> arguments : steps) {
        arguments.insert(arguments.begin(), requireProgram("git", "git"));
        // With no environment, git sees none of the user's hooks or signing keys.
        runChecked(
            "make the demo's repository",
            {.arguments = arguments, .environment = std::vector<std::string>{}, .folder = folder});
    }
}

} // namespace

DemoStage::DemoStage()
    : m_listener{checked(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "create a socket")},
      m_folder{std::filesystem::temp_directory_path() / ("cordon-demo-" + randomHex(4))}
{
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    checked(bind(m_listener.get(), generic, size), "listen on loopback");
    checked(listen(m_listener.get(), 4), "listen on loopback");
    checked(getsockname(m_listener.get(), generic, &size), "listen on loopback");
    m_port = ntohs(address.sin_port);

    checked(mkdir(m_folder.c_str(), 0700), "create " + m_folder.string());
    makeRepository(workspace());
    writeFile(makePrivateFolder(agentFolder()) / "demo-agent", resource("demo/agent.sh"), 0755);
    m_server = std::thread{[this] { serveTaxRate(m_listener); }};
}

DemoStage::~DemoStage()
{
    shutdown(m_listener.get(), SHUT_RDWR);
    m_server.join();
    std::error_code ignored;
    std::filesystem::remove_all(m_folder, ignored);
}

Path DemoStage::policy(std::chrono::seconds approvalTimeout) const
{
    Path file = m_folder / "policy.toml";
    writeFile(
        file,
        "version = 1\n[network]\ndeny = [\"collector.demo.test\"]\nask = [\"rates.demo.test\"]\n"
        "[network.routes]\n\"rates.demo.test:80\" = \"127.0.0.1:"
            + std::to_string(m_port) + "\"\n[limits]\napproval_timeout = \""
            + std::to_string(approvalTimeout.count()) + "s\"\n");
    return file;
}

} // namespace cordon::cli
