#pragma once

// Servers take more for HTTP or TLS than classify() does. So that no request gets round inspection
// by an odd opening, what passes as plain TCP is watched until it is clearly neither.

#include "engine/io/Pipe.h"

namespace cordon {

/// Finds a first line that ends as a request line does, however it began.
class RequestLineWatch {
public:
    /// True if these bytes would complete such a line, and so must not be sent.
    [[nodiscard]] bool finds(std::string_view bytes);

private:
    std::size_t m_matched = 0;
    bool m_blank = true;
    bool m_over = false;
};

/// Asks `isDisguise` about what the pipe yields. A yes runs `onFound` in place of delivery,
/// which must destroy the pipe.
[[nodiscard]] std::unique_ptr<Pipe> watchedPipe(std::unique_ptr<Pipe> pipe,
                                                std::function<bool(std::string_view)> isDisguise,
                                                Callback onFound);

} // namespace cordon
