#pragma once

// One inspector between a client and a server, with a user who answers when the test says so.

#include "engine/inspect/Inspector.h"
#include "engine/inspect/Relay.h"
#include "tests/unit/http/Ends.h"

#include <deque>

namespace cordon::test {

struct Desk final : Overseer {
    struct Asked {
        Question question;
        std::function<void(const Consent&)> onAnswer;
        std::weak_ptr<void> ticket;
    };

    explicit Desk(Loop& itsLoop) : loop{itsLoop} {}

    Ticket ask(Question question, std::function<void(const Consent&)> onAnswer) override
    {
        Ticket ticket = std::make_shared<char>();
        asked.push_back({std::move(question), std::move(onAnswer), ticket});
        return ticket;
    }
    Ticket call(const std::string& method, Json /*params*/, Result onResult) override
    {
        Ticket ticket = std::make_shared<char>();
        loop.post([this, method, onResult, wanted = std::weak_ptr{ticket}] {
            const Error failure{ErrorCode::Storage, "the log is damaged"};
            if (!wanted.expired())
                onResult(results.value(method, Json{}), {},
                         results.contains(method) ? nullptr : &failure);
        });
        return ticket;
    }
    void listen(const std::string&, std::function<void(const Json&)>) override {}
    void record(Json event) override { events.push_back(std::move(event)); }
    void tell(const std::string& notice) override { notices.push_back(notice); }

    /// The latest question.
    void answer(bool approved) const
    {
        asked.back().onAnswer(
            {approved, "approval-" + std::to_string(asked.size()), "The user said no."});
    }

    [[nodiscard]] std::vector<Json> eventsOf(const std::string& action) const
    {
        std::vector<Json> found;
        std::ranges::copy_if(events, std::back_inserter(found),
                             [&](const Json& event) { return event["action"] == action; });
        return found;
    }

    Loop& loop;
    Json results = Json::object();
    std::deque<Asked> asked;
    std::vector<Json> events;
    std::vector<std::string> notices;
};

/// One request on connections of its own.
class Trip {
public:
    Trip(Wire& wire, Inspector& inspector, Request request)
        : m_wire{wire}, m_upstream{wire.loop, {}, {HttpVersion::One}, nullptr, [](const auto&) {}}
    {
        auto [guest, gate] = makeSocketPair();
        auto [out, server] = makeSocketPair();
        m_server.emplace(wire.loop, HttpVersion::One, socketPipe(wire.loop, std::move(server)));
        m_upstream.open(socketPipe(wire.loop, std::move(out)), [] {});
        wire.settle();
        const auto admit = [this, &inspector](Request head, Exchange exchange) {
            passage = std::make_shared<Passage>(
                Passage{RequestLine::read({head.authority, 443}, head.method, head.target)});
            Filters filters;
            if (auto filter = inspector.filterFor(head, passage))
                filters.push_back(std::move(filter));
            filtered = !filters.empty();
            m_relay.emplace(m_wire.loop, std::move(exchange), m_upstream, std::move(filters), [] {})
                .start(std::move(head));
        };
        m_gate = serveHttp(wire.loop, HttpVersion::One, socketPipe(wire.loop, std::move(gate)), "",
                           {admit, [](const std::string&) {}, [this] { m_gate.reset(); }});
        m_client.emplace(wire.loop, HttpVersion::One, socketPipe(wire.loop, std::move(guest)))
            .send(std::move(request));
        wire.settle();
    }

    [[nodiscard]] Seen& client() { return m_client->seen.front(); }
    [[nodiscard]] bool reachedServer() const { return !m_server->seen.empty(); }
    [[nodiscard]] Seen& server() { return m_server->seen.front(); }
    /// The body that the server has so far.
    [[nodiscard]] std::string arrived()
    {
        m_wire.settle();
        return reachedServer() ? server().body : "";
    }
    /// What the client has got, or 0.
    [[nodiscard]] int status()
    {
        m_wire.settle();
        return client().responses.empty() ? 0 : client().responses.back().status;
    }

    Trip& send(std::string_view bytes) { return write(client(), bytes); }
    Trip& finish() { return end(client()); }
    Trip& respond(int code, Headers headers = {})
    {
        server().exchange->respond({{std::move(headers), true}, code, "Fine"});
        m_wire.settle();
        return *this;
    }
    Trip& reply(std::string_view bytes) { return write(server(), bytes); }
    Trip& finishReply() { return end(server()); }
    void hangUp()
    {
        m_client->connection.reset();
        m_wire.settle();
    }

    PassagePtr passage;
    bool filtered = false;

private:
    Trip& write(Seen& side, std::string_view bytes)
    {
        side.exchange->write(bytes);
        m_wire.settle();
        return *this;
    }
    Trip& end(Seen& side)
    {
        side.exchange->finish();
        m_wire.settle();
        return *this;
    }

    Wire& m_wire;
    Upstream m_upstream;
    std::optional<Server> m_server;
    std::optional<Client> m_client;
    std::unique_ptr<HttpConnection> m_gate;
    std::optional<Relay> m_relay;
};

struct Gate {
    Trip& start(Request request)
    {
        return trips.emplace_back(wire, *inspector, std::move(request));
    }

    Trip& get(const std::string& target, Headers headers = {},
              const std::string& host = "shop.test")
    {
        return start({{std::move(headers)}, "GET", target, host}).finish();
    }
    Trip& post(const std::string& target, const std::string& body, Headers headers = {},
               const std::string& host = "shop.test")
    {
        return start({{std::move(headers), true, body.size()}, "POST", target, host})
            .send(body)
            .finish();
    }
    Trip& stream(const std::string& target, Headers headers = {})
    {
        return start({{std::move(headers), true}, "POST", target, "shop.test"});
    }
    Trip& openSocket(const std::string& target)
    {
        const Headers offer{{"Sec-WebSocket-Extensions", "permessage-deflate"}};
        return start({{offer}, "GET", target, "shop.test", {}, true}).respond(101);
    }

    Wire wire;
    Desk desk{wire.loop};
    std::unique_ptr<Inspector> inspector;
    std::list<Trip> trips;
};

inline bool holds(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

} // namespace cordon::test
