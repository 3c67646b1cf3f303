#include "engine/http/Http.h"

#include "engine/http/Link.h"

namespace cordon {

std::unique_ptr<HttpConnection> serveHttp(Loop& loop, HttpVersion version,
                                          std::unique_ptr<Pipe> client, std::string_view opening,
                                          HttpConnection::Handlers handlers)
{
    const auto serve = version == HttpVersion::One ? serveHttp1 : serveHttp2;
    return serve(loop, std::move(client), opening, std::move(handlers));
}

std::unique_ptr<HttpClient> callHttp(Loop& loop, HttpVersion version, std::unique_ptr<Pipe> server,
                                     HttpConnection::Handlers handlers)
{
    const auto call = version == HttpVersion::One ? callHttp1 : callHttp2;
    return call(loop, std::move(server), std::move(handlers));
}

} // namespace cordon
