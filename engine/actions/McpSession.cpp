#include "engine/actions/McpSession.h"

#include "engine/actions/McpMessages.h"
#include "engine/base/Text.h"

#include <algorithm>

namespace cordon {
namespace {

constexpr std::size_t maxLineBytes = 16 << 20;
constexpr std::size_t maxQueuedBytes = 4 << 20;
constexpr std::size_t maxWaiting = 64;

bool isRequest(const Json& message)
{
    return message.contains("method") && message.contains("id");
}

} // namespace

McpSession::McpSession(Loop& loop, Overseer& overseer, std::string server, std::string id)
    : m_loop{loop}, m_server{std::move(server)}, m_id{std::move(id)}
{
    m_start = overseer.call("mcp.start", {{"server", m_server}},
                            [this](const Json&, Fd socket, const Error* failure) {
                                if (failure != nullptr)
                                    end(failure->what());
                                else
                                    connect(std::move(socket));
                            });
}

McpSession::~McpSession()
{
    end("its session was closed");
}

void McpSession::connect(Fd socket)
{
    const auto ended = [this] { end("it ended"); };
    m_pipe = socketPipe(m_loop, std::move(socket));
    m_pipe->start({[this](std::string_view bytes) { receive(bytes); }, ended, [] {}, ended});
    m_pipe->write(std::exchange(m_unsent, {}));
}

bool McpSession::isBusy() const
{
    return m_waiting.size() >= maxWaiting
           || (m_pipe ? m_pipe->queued() : m_unsent.size()) > maxQueuedBytes;
}

void McpSession::send(const Json& message)
{
    if (m_pipe)
        m_pipe->write(dumpJson(message) + '\n');
    else
        m_unsent += dumpJson(message) + '\n';
}

void McpSession::post(Json messages, Exchange exchange, bool asEvents, Done done)
{
    Waiting waiting{std::move(exchange), asEvents, messages.is_array()};
    for (Json& message :
         messages.is_array() ? std::move(messages) : Json::array({std::move(messages)})) {
        // Servers take a client's roots for the folders that they may touch, here on the host.
        if (const Json::json_pointer at{"/params/capabilities"};
            message.contains(at) && message[at].is_object())
            message[at].erase("roots");
        if (isRequest(message))
            waiting.ids.insert(dumpJson(message["id"]));
        if (!message.contains(Json::json_pointer{"/result/roots"}))
            send(message);
    }
    if (waiting.ids.empty()) {
        waiting.exchange.respond({{.length = 0}, 202, "Accepted"});
        waiting.exchange.finish();
        done({});
        return;
    }
    waiting.done = std::move(done);
    open(std::move(waiting));
}

void McpSession::listen(Exchange exchange)
{
    open({.exchange = std::move(exchange), .done = [](const std::string&) {}});
}

void McpSession::open(Waiting waiting)
{
    const auto place = m_waiting.insert(m_waiting.end(), std::move(waiting));
    const auto left = [this, place] { leave(place, "the client stopped waiting"); };
    place->exchange.start({.onDrain = [this] { regulate(); },
                           .onHangUp = left,
                           .onFailed = [left](const std::string&) { left(); }});
    const Headers headers{
        {"Content-Type", place->asEvents ? "text/event-stream" : "application/json"},
        {"Cache-Control", "no-store"},
        {"Mcp-Session-Id", m_id}};
    place->exchange.respond({{headers, true}, 200, "OK"});
}

void McpSession::leave(Place place, const std::string& failure)
{
    place->done(failure);
    m_waiting.erase(place);
    regulate();
}

void McpSession::regulate()
{
    const auto isFull = [](const Waiting& each) {
        return each.exchange.queued() > Pipe::highWaterBytes;
    };
    if (m_pipe)
        m_pipe->setReading(std::ranges::none_of(m_waiting, isFull));
}

void McpSession::receive(std::string_view bytes)
{
    for (std::size_t at = 0; (at = bytes.find('\n')) != std::string_view::npos;
         bytes.remove_prefix(at + 1)) {
        Json messages;
        try {
            messages = parseJson(std::exchange(m_line, {}).append(bytes.substr(0, at)));
        } catch (const Error&) {
            // Servers do print banners where they should not.
            continue;
        }
        for (const Json& message :
             messages.is_array() ? std::move(messages) : Json::array({std::move(messages)}))
            route(message);
    }
    m_line += bytes;
    if (m_line.size() > maxLineBytes)
        end("it wrote a line of over 16 MiB");
    regulate();
}

void McpSession::route(const Json& message)
{
    if (message.contains("id") && !message.contains("method")) {
        const std::string id = dumpJson(message["id"]);
        const auto place = std::ranges::find_if(
            m_waiting, [&id](const Waiting& each) { return each.ids.contains(id); });
        if (place != m_waiting.end())
            answer(place, message);
        return;
    }
    if (!message.contains("method"))
        return;
    const auto stream =
        std::ranges::find_if(m_waiting.rbegin(), m_waiting.rend(), &Waiting::asEvents);
    if (message["method"] != "roots/list" && stream != m_waiting.rend())
        stream->exchange.write(mcpEvent(message));
    else if (isRequest(message))
        send(mcpError(message["id"], "The client is in a sandbox, and cannot be asked that."));
}

void McpSession::answer(Place place, const Json& message)
{
    place->ids.erase(dumpJson(message["id"]));
    const Json::json_pointer isError{"/result/isError"};
    if (place->failure.empty()
        && (message.contains("error") || (message.contains(isError) && message[isError] == true)))
        place->failure = "the server answered with an error";
    if (place->asEvents)
        place->exchange.write(mcpEvent(message));
    else
        place->answers.push_back(message);
    if (!place->ids.empty())
        return;
    if (!place->asEvents)
        place->exchange.write(dumpJson(place->isBatch ? place->answers : place->answers.front()));
    place->exchange.finish();
    leave(place, std::string{place->failure});
}

void McpSession::end(const std::string& why)
{
    if (std::exchange(m_ended, true))
        return;
    // The engine ends the server when this socket closes.
    m_pipe.reset();
    m_start.reset();
    const std::string words = "The host's MCP server " + m_server + " did not answer: " + why + '.';
    while (!m_waiting.empty()) {
        const auto place = m_waiting.begin();
        place->failure = why;
        if (place->ids.empty()) {
            place->exchange.finish();
            leave(place, why);
        } else {
            answer(place, mcpError(parseJson(*place->ids.begin()), words));
        }
    }
}

} // namespace cordon
