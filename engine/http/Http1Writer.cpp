#include "engine/http/Http1Writer.h"

#include <array>
#include <charconv>

namespace cordon {
namespace {

constexpr std::string_view upgradeFields = "Connection: Upgrade\r\nUpgrade: websocket\r\n";

} // namespace

void Http1Writer::writeHead(const Request& request)
{
    m_output.append(request.method).append(" ").append(request.target);
    m_output.append(" HTTP/1.1\r\nHost: ").append(request.authority).append("\r\n");
    writeFields(request.headers);
    if (request.webSocket)
        m_output += upgradeFields;
    writeFraming(request, true);
    m_output += "\r\n";
}

void Http1Writer::writeHead(const Response& response, Terms terms)
{
    m_output.append("HTTP/1.1 ").append(std::to_string(response.status)).append(" ");
    m_output.append(response.reason).append("\r\n");
    writeFields(response.headers);
    if (response.status == 101) {
        m_output += upgradeFields;
    } else if (!response.isInterim()) {
        const bool omitsBody = terms.omitsBody || response.status == 204 || response.status == 304;
        if (omitsBody || response.hasBody)
            writeFraming(response, terms.mayChunk && !omitsBody);
        else
            writeFraming({.length = 0}, false);
        if (omitsBody)
            m_framing = Framing::Dropped;
        if (terms.closes)
            m_output += "Connection: close\r\n";
    }
    m_output += "\r\n";
}

void Http1Writer::writeFields(const Headers& headers)
{
    for (const Header& header : headers)
        m_output.append(header.name).append(": ").append(header.value).append("\r\n");
}

void Http1Writer::writeFraming(const Message& message, bool mayChunk)
{
    m_framing = Framing::Sized;
    m_remaining = message.length.value_or(0);
    if (message.length) {
        m_output.append("Content-Length: ").append(std::to_string(m_remaining)).append("\r\n");
    } else if (message.hasBody) {
        m_framing = mayChunk ? Framing::Chunked : Framing::Raw;
        if (mayChunk)
            m_output += "Transfer-Encoding: chunked\r\n";
    }
}

bool Http1Writer::writeBody(Transfer& transfer)
{
    auto& [responses, body, end] = transfer.out;
    if (m_framing == Framing::Sized) {
        if (body.size() > m_remaining || (end && body.size() < m_remaining))
            throw Error{ErrorCode::Protocol, "a body is not as long as was declared"};
        m_remaining -= body.size();
    }
    if (m_framing == Framing::Chunked && !body.empty()) {
        std::array<char, 16> size{};
        m_output.append(size.data(), std::to_chars(size.begin(), size.end(), body.size(), 16).ptr);
        m_output.append("\r\n").append(body).append("\r\n");
    } else if (m_framing != Framing::Dropped) {
        m_output += body;
    }
    if (!body.empty()) {
        body.clear();
        transfer.drained = true;
        transfer.poke();
    }
    if (end && m_framing == Framing::Chunked) {
        m_output += "0\r\n";
        writeFields(*end);
        m_output += "\r\n";
    }
    return end.has_value();
}

} // namespace cordon
