#pragma once

#include "engine/actions/Action.h"
#include "engine/http/Exchange.h"
#include "engine/io/Pipe.h"

#include <list>
#include <set>

namespace cordon {

/// One process of an MCP server on the host, and the HTTP responses that wait for its lines.
class McpSession {
public:
    /// Once. `failure` is empty if every request got a result.
    using Done = std::function<void(const std::string& failure)>;

    /// Asks the engine to start the server. Destroying the session ends it.
    McpSession(Loop& loop, Overseer& overseer, std::string server, std::string id);
    ~McpSession();

    /// Sends a message or a batch. The exchange gets the answers: as events, or else as JSON.
    void post(Json messages, Exchange exchange, bool asEvents, Done done);
    /// For what the server says unasked.
    void listen(Exchange exchange);

    [[nodiscard]] const std::string& server() const { return m_server; }
    [[nodiscard]] const std::string& id() const { return m_id; }
    [[nodiscard]] bool hasEnded() const { return m_ended; }
    [[nodiscard]] bool isIdle() const { return m_waiting.empty(); }
    [[nodiscard]] bool isBusy() const;

private:
    struct Waiting {
        Exchange exchange;
        bool asEvents = true;
        bool isBatch = false;
        /// The ids that have no answer yet, as JSON.
        std::set<std::string> ids;
        Json answers = Json::array();
        std::string failure;
        Done done;
    };
    using Place = std::list<Waiting>::iterator;

    void connect(Fd socket);
    void send(const Json& message);
    void receive(std::string_view bytes);
    void route(const Json& message);
    void answer(Place place, const Json& message);
    void open(Waiting waiting);
    void leave(Place place, const std::string& failure);
    void regulate();
    void end(const std::string& why);

    Loop& m_loop;
    std::string m_server, m_id;
    Ticket m_start;
    std::unique_ptr<Pipe> m_pipe;
    std::string m_unsent, m_line;
    std::list<Waiting> m_waiting;
    bool m_ended = false;
};

} // namespace cordon
