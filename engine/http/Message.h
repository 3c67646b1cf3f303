#pragma once

// HTTP messages, whichever version carried them. What frames a message or steers its connection
// is in fields of its own and never among the headers: each connection frames anew what it sends,
// so the two sides of a proxy cannot disagree about where a message ends.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cordon {

/// For a message's start line and headers together, and for its trailers.
constexpr std::size_t maxHeadBytes = 64 << 10;

struct Header {
    std::string name;
    std::string value;

    /// `lowerName` is in lower case; this header's name may be in any.
    [[nodiscard]] bool is(std::string_view lowerName) const;
    bool operator==(const Header&) const = default;
};
using Headers = std::vector<Header>;

struct Message {
    Headers headers;
    bool hasBody = false;
    /// As declared. The answer to a HEAD has a length and no body.
    std::optional<std::uint64_t> length;

    /// The first such header's value.
    [[nodiscard]] std::optional<std::string_view> find(std::string_view lowerName) const;
};

struct Request : Message {
    std::string method;
    /// Raw: a path with its query, or "*".
    std::string target;
    /// Raw. Empty only in HTTP/1.0.
    std::string authority;
    /// Only HTTP/2 says.
    std::string scheme;
    /// The one upgrade that is passed on. After a 101, both bodies are the socket's frames.
    bool webSocket = false;
};

struct Response : Message {
    int status = 0;
    std::string reason;

    /// Another response will follow.
    [[nodiscard]] bool isInterim() const { return status < 200 && status != 101; }
};

/// Whether the name belongs to a connection or to framing, and so cannot be in Headers.
[[nodiscard]] bool isReserved(const Header& header);

/// Throws Protocol, with `otherwise` as its message.
void requireHttp(bool holds, const char* otherwise);

/// Each throws Protocol for what could be read in two ways, or would not stay on its line.
void requireSound(const Headers& headers);
void requireSound(const Request& request);
void requireSound(const Response& response);

/// Throws Protocol unless `text` is only digits.
[[nodiscard]] std::uint64_t parseLength(std::string_view text);

} // namespace cordon
