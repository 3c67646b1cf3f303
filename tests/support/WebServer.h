#pragma once

#include <QByteArray>
#include <QList>
#include <QStringList>

#include <functional>
#include <memory>

namespace cordon::test {

using WebHeaders = QList<std::pair<QByteArray, QByteArray>>;

struct WebRequest {
    QByteArray method;
    /// Raw, with its query.
    QByteArray target;
    /// As they were sent, followed by any trailers.
    WebHeaders headers;
    /// Without its chunking. Only the first 64 MiB.
    QByteArray body;
    qint64 bodyBytes = 0;
    /// Whether it came over TLS.
    bool secure = false;

    /// The first with that name, in any letter case. Null if there is none.
    [[nodiscard]] QByteArray header(const QByteArray& name) const;
    [[nodiscard]] QByteArray path() const { return target.split('?').first(); }
    /// "METHOD target".
    [[nodiscard]] QByteArray line() const { return method + ' ' + target; }
    /// The line, the headers and the body, to look for what must be nowhere in a request.
    [[nodiscard]] QByteArray whole() const;
};

/// Call either send(), or begin() and then write(). A reply ends when its handler returns, and one
/// that was never begun is a 404.
class WebReply {
public:
    virtual ~WebReply() = default;

    void send(int status, const QByteArray& body = {}, WebHeaders headers = {});

    /// The body is chunked, unless the headers hold a Content-Length.
    virtual void begin(int status, const WebHeaders& headers = {}) = 0;
    /// Sends at once, and blocks while the client is slow. False once the client has gone.
    virtual bool write(const QByteArray& bytes) = 0;
    /// Holds the reply until `condition` holds. False if the server is destroyed first.
    virtual bool waitUntil(const std::function<bool()>& condition) = 0;
    /// Closes the connection, leaving the reply unfinished.
    virtual void abort() = 0;
};

/// An HTTP/1.1 server on loopback that records whatever reaches it. Its one port serves both TLS
/// and plain HTTP. It shares no HTTP code with the engine, so it cannot share its mistakes.
///
///     const WebServer api{{"api.test"}, [](const WebRequest&, WebReply& reply) { reply.send(204);
///     }}; engine.policy("[network]\nallow = ['api.test']\n" + WebServer::trustAndRoutes({&api}));
class WebServer {
public:
    /// Gets a whole request. Runs on its connection's own thread, perhaps beside others, and may
    /// block; so may the test. It must not use Qt Test's macros.
    using Handler = std::function<void(const WebRequest&, WebReply&)>;

    /// It has a certificate for each of `names`, and shows the first to a client that asks for any
    /// other. Without a handler it answers with the request's body, or else "ok\n".
    explicit WebServer(const QStringList& names, Handler handler = {});
    /// Closes its connections and waits for their handlers.
    ~WebServer();

    [[nodiscard]] quint16 port() const;
    /// Even those that sent nothing.
    [[nodiscard]] int connections() const;
    /// Those that arrived whole, each listed before it is answered.
    [[nodiscard]] QList<WebRequest> requests() const;
    /// The line() of each.
    [[nodiscard]] QByteArrayList lines() const;
    /// Every byte that arrived, after TLS, of unfinished requests too. Only the first 64 MiB.
    [[nodiscard]] QByteArray received() const;
    /// Empties requests() and received(), and counts connections from zero.
    void forget();

    /// A line for a policy's [network.routes] that leads "name:from" here.
    [[nodiscard]] QString route(const QString& name, int from = 443) const;
    /// Such lines for each of its names, from ports 443 and 80.
    [[nodiscard]] QString routes() const;

    /// The PEM file of the authority that certifies every server of this process.
    [[nodiscard]] static QString authorityFile();
    /// The end of a policy's [network] table: extra_ca, and then [network.routes] with routes().
    [[nodiscard]] static QString trustAndRoutes(const QList<const WebServer*>& servers);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace cordon::test
