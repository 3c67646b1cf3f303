#pragma once

#include "engine/inspect/Relay.h"
#include "engine/io/PipeJoin.h"
#include "engine/tls/HelloReader.h"

namespace cordon {

/// What a sandbox's connections share.
struct Inspection {
    static constexpr std::size_t maxOpenRequests = 1024;

    Loop& loop;
    TlsServer& tlsServer;
    TlsClient& tlsClient;
    std::size_t openRequests = 0;
};

/// One allowed connection of a guest. It finds out what is spoken, and lets nothing reach the
/// server that names another host.
class Conduit {
public:
    enum class Mode {
        /// Only HTTP, with or without TLS. For a host that has rules for its requests, which
        /// anything unread could get round.
        Strict,
        /// TLS must carry HTTP. What is neither passes unread, as does a connection on which the
        /// server speaks first.
        Lenient,
        /// Everything passes unread, but for the name in a TLS greeting.
        PassThrough,
    };

    /// All are needed. Only onClosed may destroy the conduit.
    struct Handlers {
        /// If it throws an Error, the request is refused for that reason.
        std::function<Filters(const Destination&, const Request&)> makeFilters;
        Redial redial;
        /// The connection goes on, and its bytes will not be inspected.
        Callback onUnread;
        /// For the log. The guest has been told, where its protocol has a way.
        std::function<void(const std::string& why)> onRefused;
        Callback onClosed;
    };

    /// `inspection` must outlive this.
    Conduit(Inspection& inspection, Endpoint endpoint, Mode mode, std::unique_ptr<Pipe> guest,
            std::unique_ptr<Pipe> server, Handlers handlers);
    ~Conduit();

private:
    void sniff(std::string_view bytes);
    void onHello(const ClientHello& hello);
    void onServerFirst(std::string_view bytes);
    void passUnread(std::string_view fromServer = {});
    [[nodiscard]] bool watchForDisguise(std::string_view fromServer);
    void inspect(std::vector<HttpVersion> versions);
    void acceptTls();
    void serve();
    void admit(Request request, Exchange exchange);
    void refuse(const std::string& why, std::string_view answer = {});
    void close();

    Inspection& m_inspection;
    Destination m_destination;
    Mode m_mode;
    Handlers m_handlers;
    /// Until something takes them over.
    std::unique_ptr<Pipe> m_guest;
    std::unique_ptr<Pipe> m_server;
    std::string m_opening;
    std::optional<HelloReader> m_hello;
    std::optional<PipeJoin> m_join;
    std::optional<Upstream> m_upstream;
    std::unique_ptr<HttpConnection> m_http;
    std::list<Relay> m_relays;
    Timer m_closing;
};

} // namespace cordon
