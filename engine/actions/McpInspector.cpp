#include "engine/actions/ActionFilter.h"
#include "engine/actions/Actions.h"
#include "engine/actions/McpMessages.h"
#include "engine/base/Text.h"

#include <algorithm>

namespace cordon {
namespace {

constexpr std::size_t maxCallBytes = 4 << 20;
constexpr std::size_t maxFirstEventBytes = 4096;
constexpr std::size_t maxQueuedErrorBytes = 1 << 20;

bool has(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

/// In MCP's older transport, the answer to a POST comes on a stream of events that began by naming
/// where to POST. These put one more event into such a stream, by that place.
using Streams = std::map<std::string, std::function<void(const std::string& event)>>;

/// The session is in the query, and the path may be given relative to the stream's own.
std::string sessionAt(const Endpoint& endpoint, std::string_view target)
{
    return endpoint.text()
           + std::string{
               target.substr(std::min(target.rfind('/', target.find('?')) + 1, target.size()))};
}

class EventStream final : public Filter {
public:
    EventStream(Streams& streams, Endpoint endpoint)
        : m_streams{streams}, m_endpoint{std::move(endpoint)}
    {
    }

    void onResponse(Response response) override
    {
        m_searching =
            response.status == 200 && !response.length && codingOf(response) == Coding::Identity;
        Filter::onResponse(std::move(response));
    }

    void onResponseData(std::string_view bytes) override
    {
        if (m_searching)
            search(bytes);
        Filter::onResponseData(bytes);
        m_tail += bytes.substr(bytes.size() - std::min<std::size_t>(bytes.size(), 4));
        m_tail.erase(0, m_tail.size() - std::min<std::size_t>(m_tail.size(), 4));
        sendErrors();
    }

    void onOver(const Outcome& /*outcome*/) override { m_streams.erase(m_session); }

private:
    void search(std::string_view bytes)
    {
        m_first += bytes.substr(0, maxFirstEventBytes - m_first.size());
        m_searching = m_first.size() < maxFirstEventBytes;
        const std::size_t data = m_first.find("data:", m_first.find("endpoint"));
        const std::size_t end = m_first.find('\n', data);
        if (end == std::string::npos)
            return;
        m_searching = false;
        m_session = sessionAt(m_endpoint, trimmed(m_first.substr(data + 5, end - data - 5)));
        m_streams[m_session] = later([this](const std::string& event) {
            if (m_errors.size() < maxQueuedErrorBytes)
                m_errors += event;
            sendErrors();
        });
    }

    /// Only between the server's events.
    void sendErrors()
    {
        if (!m_errors.empty() && (m_tail.ends_with("\n\n") || m_tail.ends_with("\r\n\r\n")))
            Filter::onResponseData(std::exchange(m_errors, {}));
    }

    Streams& m_streams;
    Endpoint m_endpoint;
    bool m_searching = false;
    std::string m_first, m_tail, m_session, m_errors;
};

class McpExaminer final : public Examiner {
public:
    McpExaminer(const Traffic& traffic, const Streams& streams, const Request& request,
                const RequestLine& line)
        : m_traffic{traffic}, m_streams{streams}, m_endpoint{line.endpoint},
          m_session{sessionAt(line.endpoint, request.target)}
    {
        const std::string accepted = valuesOf(request, "accept");
        const std::string type = valuesOf(request, "content-type");
        const std::string last = line.parts.empty() ? "" : asciiLower(line.parts.back());
        m_looksLikeMcp =
            request.find("mcp-session-id") || request.find("mcp-protocol-version")
            || (has(accepted, "text/event-stream") && has(accepted, "application/json"))
            || last == "mcp" || streams.contains(m_session)
            || (last.starts_with("message") && has(asciiLower(line.query), "session"));
        m_isGrpc = type.starts_with("application/grpc");
        const auto count = [&type](std::string_view part) {
            std::size_t found = 0;
            for (std::size_t at = type.find(part); at != std::string::npos;
                 at = type.find(part, at + 1))
                ++found;
            return found;
        };
        m_otherCharset = count("charset") != count("charset=utf-8") + count("charset=\"utf-8\"");
    }

    Need read(std::string_view bytes) override
    {
        m_messages.feed(bytes);
        m_start += bytes.substr(0, 4 - m_start.size());
        m_bytes += bytes.size();
        const JsonScanner& json = m_messages.json();
        if (m_looksLikeMcp && isDisguised())
            return Need::Nothing;
        if (m_messages.hasCall())
            return m_bytes > maxCallBytes ? Need::Nothing : Need::Hold;
        if (json.isNotJson())
            return Need::Nothing;
        const bool isForeign = (m_isGrpc || m_messages.looksForeign()) && !m_looksLikeMcp;
        return json.isWhole() || isForeign ? Need::Watch : Need::Peek;
    }

    Finding conclude(Body body) override
    {
        Finding finding = m_messages.judge(m_traffic, {m_endpoint.host, m_endpoint.text()});
        const bool isMcp = m_looksLikeMcp || m_messages.hasCall();
        // JSON that stops being readable halfway may have a call after that.
        if (body == Body::Unreadable ? isMcp || m_bytes > 0 : isMcp && isDisguised())
            finding.refusal = "Cordon refused a request that may call an MCP tool, because it "
                              "could not read it. Send plain JSON in UTF-8.";
        else if (m_messages.hasCall() && body != Body::Whole)
            finding.refusal = "Cordon refused an MCP call that is over 4 MiB, or did not end.";
        return finding;
    }

    [[nodiscard]] bool hasOwnRefusal() const override { return true; }

    Reply refusal(const std::string& why) override
    {
        const Json errors = m_messages.errors(why);
        const auto stream = m_streams.find(m_session);
        if (stream == m_streams.end())
            return {errors.is_array() || !errors["id"].is_null() ? 200 : 403, "application/json",
                    dumpJson(errors)};
        std::string events;
        for (const Json& error : errors.is_array() ? errors : Json::array({errors}))
            events += mcpEvent(error);
        std::function{stream->second}(events);
        return {202, "application/json", dumpJson(errors)};
    }

private:
    /// In UTF-16 or UTF-32, another character set, or a dialect of JSON.
    [[nodiscard]] bool isDisguised() const
    {
        return m_otherCharset || m_messages.json().isOdd() || has(m_start, {"\0", 1})
               || m_start.starts_with('\xff') || m_start.starts_with('\xfe');
    }

    const Traffic& m_traffic;
    const Streams& m_streams;
    Endpoint m_endpoint;
    std::string m_session;
    bool m_looksLikeMcp = false;
    bool m_otherCharset = false;
    /// Its client may wait for the server to speak first.
    bool m_isGrpc = false;
    McpMessages m_messages;
    std::string m_start;
    std::uint64_t m_bytes = 0;
};

class McpInspector final : public Inspector {
public:
    McpInspector(Loop& loop, Overseer& overseer, const Traffic& traffic)
        : m_context{loop, overseer, traffic}
    {
    }

    [[nodiscard]] bool mustRead(const Endpoint& endpoint) const override
    {
        return std::ranges::any_of(m_context.traffic.tools, [&endpoint](const NamedRule& rule) {
            const std::string server = rule.pattern.substr(0, rule.pattern.find('/'));
            return server == endpoint.host || server == endpoint.text();
        });
    }

    std::unique_ptr<Filter> filterFor(const Request& request, const PassagePtr& passage) override
    {
        const RequestLine& line = passage->line;
        if (request.hasBody && !request.webSocket && (line.method == "POST" || line.onlyReads())) {
            return std::make_unique<ActionFilter>(
                m_context, passage,
                std::make_unique<McpExaminer>(m_context.traffic, m_streams, request, line));
        }
        if (line.method == "GET" && has(request.find("accept").value_or(""), "text/event-stream"))
            return std::make_unique<EventStream>(m_streams, line.endpoint);
        return nullptr;
    }

private:
    ActionContext m_context;
    Streams m_streams;
};

} // namespace

std::unique_ptr<Inspector> makeMcpInspector(Loop& loop, Overseer& overseer, const Traffic& traffic)
{
    return std::make_unique<McpInspector>(loop, overseer, traffic);
}

} // namespace cordon
