#pragma once

// Ends of connections that keep whatever reaches them.

#include "engine/base/Sockets.h"
#include "engine/http/Http.h"
#include "tests/support/Noise.h"

#include <list>

namespace cordon::test {

struct Wire {
    Wire()
    {
        auto [one, other] = makeSocketPair();
        near = socketPipe(loop, std::move(one));
        far = socketPipe(loop, std::move(other));
    }
    bool until(const std::function<bool()>& condition)
    {
        return loop.runUntil(condition, std::chrono::seconds{30});
    }
    /// Lets whatever is ready happen, and all that follows from it.
    void settle()
    {
        for (int turn = 0; turn < 50; ++turn) {
            bool turned = false;
            loop.post([&] { turned = true; });
            until([&] { return turned; });
        }
    }

    Loop loop;
    std::unique_ptr<Pipe> near;
    std::unique_ptr<Pipe> far;
};

struct RawEnd {
    explicit RawEnd(std::unique_ptr<Pipe> itsPipe) : pipe{std::move(itsPipe)}
    {
        pipe->start({.onData = [this](std::string_view bytes) { received += bytes; },
                     .onEnd = [this] { ended = true; },
                     .onDrain = [] {},
                     .onClosed = [this] { closed = true; }});
    }

    std::unique_ptr<Pipe> pipe;
    std::string received;
    bool ended = false;
    bool closed = false;
};

struct Seen {
    explicit Seen(Exchange itsExchange, Request itsRequest = {})
        : exchange{std::move(itsExchange)}, request{std::move(itsRequest)}
    {
        exchange->start(
            {.onResponse = [this](Response response) { responses.push_back(std::move(response)); },
             .onData = [this](std::string_view bytes) { body += bytes; },
             .onEnd = [this](Headers fields) { trailers = std::move(fields); },
             .onHangUp = [this] { hungUp = true; },
             .onFailed = [this](const std::string& why) { failure = why; }});
    }

    void answer(const std::string& text, int status = 200)
    {
        exchange->respond({{{}, true, text.size()}, status, "Fine"});
        exchange->write(text);
        exchange->finish();
    }

    std::optional<Exchange> exchange;
    Request request;
    std::vector<Response> responses;
    std::string body;
    std::optional<Headers> trailers;
    std::string failure;
    bool hungUp = false;
};

struct Server {
    Server(Loop& loop, HttpVersion version, std::unique_ptr<Pipe> pipe)
        : connection{
              serveHttp(loop, version, std::move(pipe), "",
                        {.onRequest =
                             [this](Request request, Exchange exchange) {
                                 seen.emplace_back(std::move(exchange), std::move(request))
                                     .exchange->setReading(reading);
                             },
                         .onMalformed = [this](const std::string& what) { malformed = what; },
                         .onClosed = [this] { connection.reset(); }})}
    {
    }

    [[nodiscard]] bool hasWhole(std::size_t count) const
    {
        return seen.size() == count && seen.back().trailers;
    }

    std::unique_ptr<HttpConnection> connection;
    std::list<Seen> seen;
    std::string malformed;
    bool reading = true;
};

struct Client {
    Client(Loop& loop, HttpVersion version, std::unique_ptr<Pipe> pipe)
        : connection{callHttp(loop, version, std::move(pipe),
                              {.onMalformed = [this](const std::string& what) { malformed = what; },
                               .onClosed = [this] { connection.reset(); }})}
    {
    }

    Seen& send(Request request) { return seen.emplace_back(connection->send(std::move(request))); }
    Seen& ask(const std::string& method = "GET", const std::string& target = "/")
    {
        Seen& call = send({{}, method, target, "shop.test"});
        call.exchange->finish();
        return call;
    }
    Seen& upload(std::optional<std::uint64_t> length = {})
    {
        return send({{{}, true, length}, "POST", "/upload", "shop.test"});
    }

    std::unique_ptr<HttpClient> connection;
    std::list<Seen> seen;
    std::string malformed;
};

} // namespace cordon::test
