#pragma once

#include "engine/tls/Tls.h"

namespace cordon {

/// Answers a refused connection in its own protocol, so that its client can show why: with an HTTP
/// 403, inside TLS if need be, or an SSH disconnection. Any other is just closed.
class Refusal {
public:
    struct Words {
        std::string reason;
        /// False where the host was allowed but unreachable.
        bool blocked = false;
    };
    /// Accepts TLS as the host that was meant.
    using Secure = std::function<std::unique_ptr<Pipe>(std::unique_ptr<Pipe> guest,
                                                       std::string opening, HandshakeDone done)>;

    /// `secure` may be empty. `onDone` runs from the loop, and must destroy this.
    Refusal(Loop& loop, std::unique_ptr<Pipe> guest, Words words, Secure secure, Callback onDone);

private:
    void listen();
    void answer(std::string_view opening);

    std::unique_ptr<Pipe> m_guest;
    Words m_words;
    Secure m_secure;
    Callback m_onDone;
    Timer m_linger;
    bool m_answered = false;
};

} // namespace cordon
