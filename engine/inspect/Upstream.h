#pragma once

#include "engine/http/Http.h"
#include "engine/inspect/Filter.h"
#include "engine/tls/Tls.h"

#include <list>

namespace cordon {

/// Makes another connection to the same destination. `done` runs once, from the loop, with a pipe
/// or with the reason that there is none.
using Redial = std::function<void(
    std::function<void(std::unique_ptr<Pipe>, const std::string& failure)> done)>;

/// The server's side of one inspected connection. A server may close while a request waits for
/// the user, or after each response, so this connects again when it has to.
class Upstream {
public:
    /// `client` is null on failure. `used` says that it has carried a request before.
    using Ready = std::function<void(HttpClient* client, bool used, const std::string& failure)>;

    /// `versions` are those that the guest speaks, best first. `tls` must outlive this.
    Upstream(Loop& loop, Destination destination, std::vector<HttpVersion> versions, TlsClient* tls,
             Redial redial);

    /// `done` runs from the loop, once version() is settled. A failure waits for the next request.
    void open(std::unique_ptr<Pipe> server, Callback done);
    [[nodiscard]] HttpVersion version() const { return m_versions.front(); }

    /// May run at once.
    void whenReady(Ready ready);

private:
    void connect(std::unique_ptr<Pipe> server);
    void onHandshake(const Handshake& handshake);
    void settle(const std::string& failure);

    Loop& m_loop;
    Destination m_destination;
    std::vector<HttpVersion> m_versions;
    TlsClient* m_tls;
    Redial m_redial;
    Callback m_onOpened;
    std::unique_ptr<Pipe> m_connecting;
    Timer m_deadline;
    /// All but the last are finishing their requests.
    std::list<std::unique_ptr<HttpClient>> m_clients;
    std::vector<Ready> m_waiting;
    std::string m_untoldFailure;
    bool m_used = false;
    Lifetime m_lifetime;
};

/// As TLS names it.
[[nodiscard]] std::string protocolOf(HttpVersion version);

} // namespace cordon
