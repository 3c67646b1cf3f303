#include "engine/http/Http1Reader.h"
#include "engine/http/Http1Writer.h"
#include "engine/http/Link.h"

#include <utility>

namespace cordon {
namespace {

/// Takes one request at a time: the next is not read until this one's response is written.
class Http1Server final : public HttpConnection {
public:
    Http1Server(Loop& loop, std::unique_ptr<Pipe> client, std::string_view opening,
                Handlers handlers)
        : m_link{loop, std::move(client), std::move(handlers), [this] { takeTurn(); }}
    {
        m_link.input = opening;
    }

    ~Http1Server() override { release("the client's connection closed"); }

private:
    struct Current {
        std::shared_ptr<Transfer> transfer;
        Http1Writer::Terms terms;
        /// Until the response, nobody knows whether the next bytes are frames or a request.
        bool mayUpgrade = false;
        bool tunnel = false;
        bool responded = false;
        bool written = false;
        bool hangUpNoted = false;
    };

    void takeTurn()
    {
        while (!m_link.closing() && (m_current.transfer || begin()) && advance())
            release({});
        if (m_link.closing())
            release("the client's connection closed");
    }

    bool begin()
    {
        if (!m_link.hasRoom())
            return false;
        std::optional<Request> request;
        try {
            request = m_reader.readRequest(m_link.input);
        } catch (const Error& error) {
            refuse(error.what());
            return false;
        }
        if (!request) {
            if (m_link.inputEnded())
                m_link.close();
            return false;
        }
        m_current = {.transfer = m_link.makeTransfer(),
                     .terms = {.omitsBody = request->method == "HEAD",
                               .mayChunk = !m_reader.isVersion10(),
                               .closes = m_reader.isVersion10() || !m_reader.keepsAlive()},
                     .mayUpgrade = request->webSocket};
        m_link.handlers.onRequest(std::move(*request), Exchange{m_current.transfer});
        return true;
    }

    /// Returns whether the exchange is over.
    bool advance()
    {
        Transfer& transfer = *m_current.transfer;
        try {
            read(transfer);
        } catch (const Error& error) {
            refuse(error.what());
            return false;
        }
        if (transfer.deliver() >= Pipe::highWaterBytes)
            m_link.wake();
        try {
            write(transfer);
        } catch (const Error& error) {
            release(error.what());
            m_link.close();
            return false;
        }
        const bool over = m_current.written && (transfer.in.end || transfer.dropped);
        if (transfer.abandoned() || (over && m_current.terms.closes))
            m_link.close();
        return over;
    }

    void read(Transfer& transfer)
    {
        Transfer::Direction& in = transfer.in;
        if (!in.end && !m_current.mayUpgrade && in.body.size() < Pipe::highWaterBytes) {
            if (m_current.tunnel) {
                in.body += std::exchange(m_link.input, {});
                if (m_link.inputEnded())
                    in.end.emplace();
            } else {
                in.end = m_reader.readBody(m_link.input, in.body);
            }
            if (!in.end && m_link.inputEnded())
                m_link.close();
        }
        if (m_link.inputEnded() && !std::exchange(m_current.hangUpNoted, true))
            transfer.hungUp = true;
    }

    void write(Transfer& transfer)
    {
        for (const Response& response : std::exchange(transfer.out.responses, {})) {
            if (m_current.responded || (response.status == 101 && !m_current.mayUpgrade))
                throw Error{ErrorCode::Protocol, "a response is out of turn"};
            if (!response.isInterim())
                writeFinalHead(transfer, response);
            else if (m_current.terms.mayChunk) // HTTP/1.0 knows no interim response.
                m_writer.writeHead(response, m_current.terms);
        }
        if (m_current.responded && !m_current.written && m_link.hasRoom())
            m_current.written = m_writer.writeBody(transfer);
        if (m_current.tunnel && m_current.written)
            m_link.finish();
    }

    void writeFinalHead(Transfer& transfer, const Response& response)
    {
        m_current.responded = true;
        m_current.tunnel = response.status == 101;
        if (std::exchange(m_current.mayUpgrade, false)) {
            if (!m_current.tunnel)
                transfer.in.end.emplace();
            m_link.wake();
        }
        // A client that is answered early may or may not send the rest of its body.
        m_current.terms.closes = m_current.terms.closes || !transfer.in.end;
        m_writer.writeHead(response, m_current.terms);
        if (m_current.tunnel)
            m_writer.beginTunnel();
    }

    void refuse(const std::string& why)
    {
        if (!m_current.responded) {
            const std::string words = "Cordon refused the request: " + why + ".\n";
            const Message message{{{"Content-Type", "text/plain"}}, true, words.size()};
            m_writer.writeHead({message, 400, "Bad Request"}, {.closes = true});
            m_link.output += words;
        }
        release(why);
        m_link.close();
        m_link.reportMalformed(why);
    }

    void release(std::optional<std::string> failure)
    {
        if (const auto transfer = std::exchange(m_current, {}).transfer)
            transfer->release(std::move(failure));
    }

    Link m_link;
    Http1Reader m_reader;
    Http1Writer m_writer{m_link.output};
    Current m_current;
};

} // namespace

std::unique_ptr<HttpConnection> serveHttp1(Loop& loop, std::unique_ptr<Pipe> client,
                                           std::string_view opening,
                                           HttpConnection::Handlers handlers)
{
    return std::make_unique<Http1Server>(loop, std::move(client), opening, std::move(handlers));
}

} // namespace cordon
