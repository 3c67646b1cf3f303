#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace cordon {

/// What a TLS client asks for before anything is encrypted.
struct ClientHello {
    /// Raw. Empty if the client named none, as it does for an address.
    std::string serverName;
    /// Its application protocols, such as "h2", in its order of preference.
    std::vector<std::string> protocols;
};

/// Reads a ClientHello from the first bytes of a connection, and answers nothing.
class HelloReader {
public:
    static constexpr std::size_t maxBytes = 32 << 10;

    HelloReader();
    ~HelloReader();

    /// Empty while more is needed. Throws Protocol for anything but a ClientHello.
    [[nodiscard]] std::optional<ClientHello> read(std::string_view bytes);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace cordon
