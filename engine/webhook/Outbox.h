#pragma once

#include "engine/io/Loop.h"
#include "engine/network/Internet.h"
#include "engine/policy/Policy.h"

#include <list>

namespace cordon {
class SecretStore;
} // namespace cordon

namespace cordon::webhook {

/// Signs and delivers messages, and tries again where that may help.
class Outbox {
public:
    struct Job {
        /// It has a webhook.
        std::shared_ptr<const Policy> policy;
        std::string body;
        /// If not empty, it goes here, provided that this is on the webhook's own server.
        std::string url;
        /// Whether another try is still of use.
        std::function<bool()> wanted;
        /// `server` is empty until the URL is known. `failure` is empty on success.
        std::function<void(const std::string& server, std::size_t tries,
                           const std::string& failure)>
            done;
    };

    /// `pauses` lie between the tries.
    Outbox(Loop& loop, SecretStore& secrets, Clock clock, std::vector<Duration> pauses);
    /// Callbacks no longer run.
    ~Outbox();

    void send(Job job);

private:
    class Delivery;

    Loop& m_loop;
    SecretStore& m_secrets;
    Clock m_clock;
    std::vector<Duration> m_pauses;
    Internet m_internet;
    Worker m_resolver;
    std::list<Delivery> m_deliveries;
};

} // namespace cordon::webhook
