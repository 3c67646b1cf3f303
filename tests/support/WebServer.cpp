#include "tests/support/WebServer.h"

#include "engine/base/Fd.h"
#include "tests/support/TestEngine.h"
#include "tests/support/WebConnection.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <csignal>
#include <list>
#include <mutex>
#include <thread>

namespace cordon::test {
namespace {

void echo(const WebRequest& request, WebReply& reply)
{
    reply.send(200, request.body.isEmpty() ? QByteArray{"ok\n"} : request.body);
}

quint16 listenOnLoopback(const Fd& socket)
{
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (::bind(socket.get(), generic, size) != 0 || ::listen(socket.get(), SOMAXCONN) != 0
        || ::getsockname(socket.get(), generic, &size) != 0)
        qFatal("cannot listen on loopback");
    return ntohs(address.sin_port);
}

/// OpenSSL writes to its socket without MSG_NOSIGNAL. Threads that this one starts inherit it.
void blockBrokenPipes()
{
    sigset_t signalSet{};
    sigemptyset(&signalSet);
    sigaddset(&signalSet, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &signalSet, nullptr);
}

} // namespace

QByteArray WebRequest::header(const QByteArray& name) const
{
    for (const auto& [itsName, value] : headers) {
        if (itsName.compare(name, Qt::CaseInsensitive) == 0)
            return value;
    }
    return {};
}

QByteArray WebRequest::whole() const
{
    QByteArray text = line() + '\n';
    for (const auto& [name, value] : headers)
        text += name + ": " + value + '\n';
    return text + '\n' + body;
}

void WebReply::send(int status, const QByteArray& body, WebHeaders headers)
{
    if (status != 204)
        headers.emplace_back("Content-Length", QByteArray::number(body.size()));
    begin(status, headers);
    write(body);
}

struct WebServer::State {
    struct Client {
        Fd socket;
        std::atomic<bool> done = false;
        std::jthread thread;
    };

    void acceptClients()
    {
        blockBrokenPipes();
        std::list<Client> clients;
        while (!stopping) {
            Fd socket{::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC)};
            clients.remove_if([](const Client& client) { return client.done.load(); });
            if (!socket)
                continue;
            ++connections;
            Client& client = clients.emplace_back();
            client.socket = std::move(socket);
            client.thread = std::jthread{[this, &client] {
                serve(client.socket.get());
                ::shutdown(client.socket.get(), SHUT_RDWR);
                client.done = true;
            }};
        }
        for (const Client& client : clients)
            ::shutdown(client.socket.get(), SHUT_RDWR);
    }

    void serve(int socket)
    {
        const int on = 1;
        ::setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
        WebConnection connection{
            socket, names, stopping, [this](QByteArrayView bytes) {
                const std::scoped_lock lock{mutex};
                received += bytes.first(std::min(bytes.size(), maxRecordedBytes - received.size()));
            }};
        while (const auto request = connection.nextRequest()) {
            {
                const std::scoped_lock lock{mutex};
                requests << *request;
            }
            handler(*request, connection);
            connection.endReply();
        }
    }

    QStringList names;
    Handler handler;
    Fd listener{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    quint16 port = listenOnLoopback(listener);
    std::atomic<bool> stopping = false;
    std::atomic<int> connections = 0;
    std::mutex mutex;
    QList<WebRequest> requests;
    QByteArray received;
    std::jthread acceptor;
};

WebServer::WebServer(const QStringList& names, Handler handler) : m_state{std::make_unique<State>()}
{
    m_state->names = names;
    m_state->handler = handler ? std::move(handler) : echo;
    m_state->acceptor = std::jthread{[state = m_state.get()] { state->acceptClients(); }};
}

WebServer::~WebServer()
{
    m_state->stopping = true;
    ::shutdown(m_state->listener.get(), SHUT_RDWR);
    m_state->acceptor.join();
}

quint16 WebServer::port() const
{
    return m_state->port;
}

int WebServer::connections() const
{
    return m_state->connections;
}

QList<WebRequest> WebServer::requests() const
{
    const std::scoped_lock lock{m_state->mutex};
    return m_state->requests;
}

QByteArrayList WebServer::lines() const
{
    QByteArrayList found;
    for (const WebRequest& request : requests())
        found << request.line();
    return found;
}

QByteArray WebServer::received() const
{
    const std::scoped_lock lock{m_state->mutex};
    return m_state->received;
}

void WebServer::forget()
{
    const std::scoped_lock lock{m_state->mutex};
    m_state->requests.clear();
    m_state->received.clear();
    m_state->connections = 0;
}

QString WebServer::route(const QString& name, int from) const
{
    return QString{"\"%1:%2\" = \"127.0.0.1:%3\"\n"}.arg(name).arg(from).arg(port());
}

QString WebServer::routes() const
{
    QString text;
    for (const QString& name : std::as_const(m_state->names))
        text += route(name, 443) + route(name, 80);
    return text;
}

QString WebServer::authorityFile()
{
    static const QTemporaryDir folder{"/tmp/cordon-test-ca-XXXXXX"};
    static const QString file = [] {
        // Some tests run the engine as another user.
        QFile::setPermissions(folder.path(), QFile::permissions(folder.path()) | QFile::ExeOther);
        writeFile(folder.filePath("ca.pem"), WebConnection::authority());
        return folder.filePath("ca.pem");
    }();
    return file;
}

QString WebServer::trustAndRoutes(const QList<const WebServer*>& servers)
{
    QString text = "extra_ca = \"" + authorityFile() + "\"\n[network.routes]\n";
    for (const WebServer* server : servers)
        text += server->routes();
    return text;
}

} // namespace cordon::test
