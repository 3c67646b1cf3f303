#pragma once

#include <memory>
#include <string_view>

namespace cordon {

/// Decompresses one git object. Unlike a body, that ends where only the decompressor can tell.
class GitInflater {
public:
    GitInflater();
    ~GitInflater();

    /// Takes what it needs from the front of `input`. The piece is valid until the next call, and
    /// empty once the stream has ended or more input is needed. Throws Protocol.
    [[nodiscard]] std::string_view next(std::string_view& input);
    [[nodiscard]] bool ended() const { return m_ended; }

private:
    struct State;
    std::unique_ptr<State> m_state;
    bool m_ended = false;
};

} // namespace cordon
