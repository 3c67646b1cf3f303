#pragma once

#include "engine/http/Transfer.h"

namespace cordon {

/// Writes HTTP/1.1 messages, one after another, to the end of a string that must outlive it.
class Http1Writer {
public:
    /// What the request allows a response to be.
    struct Terms {
        bool omitsBody = false;
        bool mayChunk = true;
        bool closes = false;
    };

    explicit Http1Writer(std::string& output) : m_output{output} {}

    void writeHead(const Request& request);
    void writeHead(const Response& response, Terms terms);
    /// From now on, the body is sent as it is.
    void beginTunnel() { m_framing = Framing::Raw; }

    /// Moves the transfer's outgoing body, and returns whether the message is whole. Throws
    /// Protocol, and writes nothing, if the body is not as long as was declared.
    [[nodiscard]] bool writeBody(Transfer& transfer);

private:
    enum class Framing { Dropped, Sized, Chunked, Raw };

    void writeFields(const Headers& headers);
    void writeFraming(const Message& message, bool mayChunk);

    std::string& m_output;
    Framing m_framing = Framing::Sized;
    std::uint64_t m_remaining = 0;
};

} // namespace cordon
