#pragma once

#include "engine/http/Message.h"
#include "engine/scan/ArchiveSniffer.h"
#include "engine/scan/Scanner.h"

namespace cordon {

/// Scans a request's body through whatever wraps it, and keeps the bytes that may not go yet.
class Carrier {
public:
    struct Handlers {
        Scanner::OnFinding onFinding;
        /// With words such as "a zip archive".
        std::function<void(const std::string& what)> onUnreadable;
    };

    /// `gathered` promises that nothing is released before the last bytes are taken.
    [[nodiscard]] static std::unique_ptr<Carrier> of(const Request& request, const Shapes& shapes,
                                                     bool gathered, Handlers handlers);
    virtual ~Carrier() = default;

    /// Throws Protocol for what would have to be kept without bound.
    virtual void take(std::string_view bytes, bool last) = 0;
    /// For onFinding. False if the wrapping does not allow it.
    [[nodiscard]] virtual bool mask(const ScanFinding& finding) = 0;
    /// The next bytes to send: all that no further finding can concern.
    [[nodiscard]] virtual std::string release() = 0;
    /// Whether a WebSocket's message has ended, and no other has begun.
    [[nodiscard]] virtual bool isBetweenMessages() const { return false; }

protected:
    Carrier(const Request& request, const Shapes& shapes, Handlers handlers);

    /// Takes the content, unwrapped.
    void scan(std::string_view content, bool last);
    [[nodiscard]] std::uint64_t cleared() const { return m_scanner.cleared(); }
    void cannotRead(const std::string& what) const { m_onUnreadable(what); }

private:
    Scanner m_scanner;
    ArchiveSniffer m_sniffer;
    std::function<void(const std::string&)> m_onUnreadable;
};

} // namespace cordon
