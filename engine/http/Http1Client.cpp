#include "engine/http/Http1Reader.h"
#include "engine/http/Http1Writer.h"
#include "engine/http/Link.h"

#include <utility>

namespace cordon {
namespace {

class Http1Client final : public HttpClient {
public:
    Http1Client(Loop& loop, std::unique_ptr<Pipe> server, Handlers handlers)
        : m_link{loop, std::move(server), std::move(handlers), [this] { takeTurn(); }}
    {
    }

    ~Http1Client() override { releaseAll(); }

    [[nodiscard]] bool acceptsRequests() const override
    {
        return !m_link.closing() && !m_link.inputEnded() && !m_last;
    }

    Exchange send(Request request) override
    {
        requireSound(request);
        m_calls.push_back({std::move(request), m_link.makeTransfer()});
        m_link.wake();
        return Exchange{m_calls.back().transfer};
    }

private:
    struct Call {
        Request request;
        std::shared_ptr<Transfer> transfer;
        bool begun = false;
        bool written = false;
        bool answered = false;
        bool tunnel = false;
    };

    void takeTurn()
    {
        while (!m_link.closing() && !m_calls.empty() && advance(m_calls.front()))
            releaseFirst({});
        if (m_calls.empty() && !isQuiet())
            m_link.close();
        if (m_link.closing())
            releaseAll();
    }

    /// What a server sends unasked would be taken for the next response.
    [[nodiscard]] bool isQuiet() const { return m_link.input.empty() && acceptsRequests(); }

    /// Returns whether the exchange is over.
    bool advance(Call& call)
    {
        Transfer& transfer = *call.transfer;
        if (!call.begun && transfer.dropped)
            return true;
        if (!call.begun && !isQuiet()) {
            m_link.close();
            return false;
        }
        if (!std::exchange(call.begun, true))
            m_writer.writeHead(call.request);
        try {
            read(call);
        } catch (const Error& error) {
            fail(error.what());
            m_link.reportMalformed(error.what());
            return false;
        }
        if (transfer.deliver() >= Pipe::highWaterBytes)
            m_link.wake();
        try {
            write(call);
        } catch (const Error& error) {
            fail(error.what());
            return false;
        }
        const bool over = call.written && transfer.in.end;
        const bool serverLeft = transfer.in.end && m_link.inputEnded() && !call.tunnel;
        if (!over && (transfer.dropped || serverLeft))
            m_link.close();
        return over;
    }

    void read(Call& call)
    {
        Transfer::Direction& in = call.transfer->in;
        if (in.end)
            return;
        if (in.body.size() >= Pipe::highWaterBytes) {
            m_link.awaitReader();
            return;
        }
        while (!call.answered && readHead(call)) {
        }
        if (call.tunnel)
            in.body += std::exchange(m_link.input, {});
        else if (call.answered)
            in.end = m_reader.readBody(m_link.input, in.body);
        if (in.end || !m_link.inputEnded())
            return;
        if (call.tunnel || (call.answered && m_reader.endsWithConnection()))
            in.end.emplace();
        else
            m_link.close();
    }

    bool readHead(Call& call)
    {
        auto response = m_reader.readResponse(m_link.input, call.request.method == "HEAD");
        if (!response)
            return false;
        if (response->status == 101 && !call.request.webSocket)
            throw Error{ErrorCode::Protocol, "it switches protocols unasked"};
        call.answered = !response->isInterim();
        call.tunnel = response->status == 101;
        m_last = call.answered && (call.tunnel || !m_reader.keepsAlive());
        if (call.tunnel) {
            response->hasBody = true;
            m_writer.beginTunnel();
        }
        call.transfer->receive(std::move(*response));
        return true;
    }

    void write(Call& call)
    {
        // Frames that go before the server has agreed would reach it as a request.
        if (call.request.webSocket && !call.tunnel)
            call.written = call.answered;
        else if (!call.written && m_link.hasRoom())
            call.written = m_writer.writeBody(*call.transfer);
        if (call.tunnel && call.written)
            m_link.finish();
    }

    void fail(const std::string& why)
    {
        releaseFirst(why);
        m_link.close();
    }

    void releaseFirst(std::optional<std::string> failure)
    {
        m_calls.front().transfer->release(std::move(failure));
        m_calls.pop_front();
    }

    void releaseAll()
    {
        while (!m_calls.empty()) {
            if (m_calls.front().transfer->in.end)
                releaseFirst({});
            else
                releaseFirst("the server closed the connection");
        }
    }

    Link m_link;
    Http1Reader m_reader;
    Http1Writer m_writer{m_link.output};
    /// Only the first is under way.
    std::list<Call> m_calls;
    bool m_last = false;
};

} // namespace

std::unique_ptr<HttpClient> callHttp1(Loop& loop, std::unique_ptr<Pipe> server,
                                      HttpConnection::Handlers handlers)
{
    return std::make_unique<Http1Client>(loop, std::move(server), std::move(handlers));
}

} // namespace cordon
