#pragma once

#include "engine/actions/Finding.h"
#include "engine/http/Message.h"

namespace cordon {

/// Finds out from a request's body what the request is. It sees each byte, decompressed, before the
/// server does.
class Examiner {
public:
    enum class Need {
        /// Nothing so far says that it is sensitive: send it on, and keep showing it.
        Watch,
        /// As Watch, but it is worth holding a little of it first.
        Peek,
        Hold,
        /// Ready to conclude.
        Nothing,
    };

    enum class Body {
        Whole,
        /// The examiner needed no more, or the body is too large or slow to hold.
        Partial,
        Unreadable,
    };

    /// A refusal in the client's own protocol.
    struct Reply {
        int status = 200;
        std::string contentType;
        std::string body;
    };

    virtual ~Examiner() = default;

    /// Also called with nothing, before the body.
    [[nodiscard]] virtual Need read(std::string_view bytes) = 0;
    [[nodiscard]] virtual Finding conclude(Body body) = 0;

    /// Otherwise a refusal is Cordon's usual 403.
    [[nodiscard]] virtual bool hasOwnRefusal() const { return false; }
    /// Called once, after the client has sent everything.
    [[nodiscard]] virtual Reply refusal(const std::string& /*why*/) { return {}; }
    virtual void readResponse(std::string_view /*bytes*/) {}
    /// What the response's body says went wrong, or nothing.
    [[nodiscard]] virtual std::string failure() const { return {}; }
};

/// In lower case, and joined by commas if there are several.
[[nodiscard]] std::string valuesOf(const Message& message, std::string_view lowerName);

} // namespace cordon
