#pragma once

// The two ends of an HTTP connection, over any Pipe.

#include "engine/http/Exchange.h"
#include "engine/io/Pipe.h"

namespace cordon {

enum class HttpVersion { One, Two };

/// Destroying it fails its open exchanges.
class HttpConnection {
public:
    /// Each runs from the loop.
    struct Handlers {
        /// For a server. The request is sound.
        std::function<void(Request, Exchange)> onRequest;
        /// The peer sent something that could be read in two ways, or not at all. It has been
        /// refused. May be empty.
        std::function<void(const std::string& what)> onMalformed;
        /// The last, and the only one that may destroy the connection.
        Callback onClosed;
    };

    virtual ~HttpConnection() = default;
};

class HttpClient : public HttpConnection {
public:
    /// False once it is closing. A request sent then fails.
    [[nodiscard]] virtual bool acceptsRequests() const = 0;
    /// In HTTP/1.1 requests take turns. Throws Protocol if the request is not sound.
    [[nodiscard]] virtual Exchange send(Request request) = 0;
};

/// `opening` is what was already read from `client`.
[[nodiscard]] std::unique_ptr<HttpConnection> serveHttp(Loop& loop, HttpVersion version,
                                                        std::unique_ptr<Pipe> client,
                                                        std::string_view opening,
                                                        HttpConnection::Handlers handlers);

[[nodiscard]] std::unique_ptr<HttpClient> callHttp(Loop& loop, HttpVersion version,
                                                   std::unique_ptr<Pipe> server,
                                                   HttpConnection::Handlers handlers);

} // namespace cordon
