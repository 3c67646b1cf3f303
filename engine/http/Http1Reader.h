#pragma once

#include "engine/http/Message.h"

#include <memory>

namespace cordon {

/// Reads one HTTP/1 message. Each call takes what it uses from the front of `input`, and throws
/// Protocol for a message that another program might read differently.
class Http1Reader {
public:
    Http1Reader();
    ~Http1Reader();

    /// Empty while more is needed. Once one has returned a head, the reader reads its body.
    [[nodiscard]] std::optional<Request> readRequest(std::string& input);
    [[nodiscard]] std::optional<Response> readResponse(std::string& input, bool toHeadRequest);

    /// Adds to `body`. Returns the trailers once the message is whole.
    [[nodiscard]] std::optional<Headers> readBody(std::string& input, std::string& body);
    /// Whether the end of the connection is the end of the body.
    [[nodiscard]] bool endsWithConnection() const;

    /// These describe the last head.
    [[nodiscard]] bool keepsAlive() const;
    [[nodiscard]] bool isVersion10() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace cordon
