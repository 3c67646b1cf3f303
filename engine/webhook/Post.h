#pragma once

#include "engine/http/Http.h"
#include "engine/network/Approach.h"
#include "engine/policy/Policy.h"
#include "engine/tls/Tls.h"

namespace cordon::webhook {

/// One try at POSTing JSON, by a policy's routes, proxy and authorities. It follows no redirect.
/// Destroying it gives up.
class Post {
public:
    struct Letter {
        /// May be a secret, so no failure quotes it.
        std::string url;
        Headers headers;
        std::string body;
        std::string proxyPassword;
    };
    struct Outcome {
        /// 0 if no response came.
        int status = 0;
        /// Empty for a status of success.
        std::string failure;
    };
    /// Runs once, from the loop, and may destroy the Post.
    using Done = std::function<void(const Outcome&)>;

    /// Throws InvalidInput for a bad URL. `resolver`, `internet` and `policy` must outlive this.
    Post(Loop& loop, Worker& resolver, const Internet& internet, const Policy& policy,
         Letter letter, Done done);

private:
    void secure(Fd socket, const std::string& failure);
    void send();
    void finish(Outcome outcome);

    Loop& m_loop;
    const Policy& m_policy;
    Letter m_letter;
    Done m_done;
    Endpoint m_endpoint;
    Timer m_timer;
    std::optional<Approach> m_approach;
    std::optional<TlsClient> m_tls;
    std::unique_ptr<Pipe> m_pipe;
    std::unique_ptr<HttpClient> m_client;
    std::optional<Exchange> m_exchange;
    bool m_finished = false;
    Lifetime m_lifetime;
};

} // namespace cordon::webhook
