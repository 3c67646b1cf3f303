#include "engine/webhook/Outbox.h"

#include "engine/courier/Courier.h"
#include "engine/policy/Decision.h"
#include "engine/secrets/SecretStore.h"
#include "engine/webhook/Signature.h"

#include <algorithm>

namespace cordon::webhook {

/// Each step ends by waiting for the next, or in finish(), which destroys the delivery.
class Outbox::Delivery {
public:
    Delivery(Outbox& outbox, Job job)
        : m_outbox{outbox}, m_job{std::move(job)}, m_pause{outbox.m_loop}
    {
    }

    void start(std::list<Delivery>::iterator place)
    {
        m_place = place;
        const Traffic& traffic = m_job.policy->traffic;
        for (const std::string& name : {hook().urlSecret, hook().keySecret,
                                        traffic.proxy ? traffic.proxy->passwordSecret : ""}) {
            if (!name.empty())
                m_needed.push_back(name);
        }
        m_pause.start({}, [this] { gather(0); });
    }

private:
    [[nodiscard]] const Webhook& hook() const { return *m_job.policy->traffic.webhook; }

    /// For each try, so that a removed secret is not used again.
    void gather(std::size_t next)
    {
        if (next == m_needed.size()) {
            attempt();
            return;
        }
        m_outbox.m_secrets.value(
            m_needed[next],
            m_lifetime.guard([this, next](const SecretValue& value, const Error* failure) {
                m_values[m_needed[next]] = value;
                if (failure != nullptr)
                    finish(failure->what());
                else
                    gather(next + 1);
            }));
    }

    [[nodiscard]] Itinerary itineraryTo(const Endpoint& server)
    {
        const Policy& policy = *m_job.policy;
        Itinerary itinerary{.caPem = policy.extraCaPem};
        if (const Route* route = routeOf(policy, server)) {
            itinerary.route = route->to;
        } else if (const Proxy* proxy = proxyFor(policy.traffic, server)) {
            itinerary.proxy = *proxy;
            itinerary.proxyPassword = m_values[proxy->passwordSecret].reveal();
        }
        return itinerary;
    }

    [[nodiscard]] Courier::Letter letter()
    {
        const std::string url =
            hook().url.empty() ? m_values[hook().urlSecret].reveal() : hook().url;
        Courier::Letter letter{.url = m_job.url.empty() ? url : m_job.url,
                               .contentType = "application/json",
                               .body = m_job.body,
                               .maxAnswerBytes = 0};
        if (!m_job.url.empty() && parseTarget(m_job.url) != parseTarget(url))
            throw Error{ErrorCode::Forbidden, "the response_url is not on the webhook's server"};
        if (hook().keySecret.empty())
            return letter;
        const std::string& key = m_values[hook().keySecret].reveal();
        if (key.size() < minKeyBytes) {
            throw Error{ErrorCode::InvalidInput,
                        "the key " + hook().keySecret + " has fewer than "
                            + std::to_string(minKeyBytes)
                            + " characters; store a longer one, as from `openssl rand -hex 32`"};
        }
        letter.headers = signMessage(key, m_outbox.m_clock(), letter.body);
        return letter;
    }

    void attempt()
    try {
        const Courier::Letter written = letter();
        const Endpoint server = serverOf(written.url);
        m_courier.emplace(m_outbox.m_loop, m_outbox.m_resolver, m_outbox.m_internet,
                          itineraryTo(server));
        m_courier->post(written, [this](const Courier::Outcome& outcome) { onOutcome(outcome); });
        m_server = server.text();
        ++m_tries;
    } catch (const Error& error) {
        finish(error.what());
    }

    void onOutcome(const Courier::Outcome& outcome)
    {
        m_courier.reset();
        const int status = outcome.response.status;
        const bool passing = status == 0 || status == 408 || status == 429 || status >= 500;
        if (!passing || m_tries > m_outbox.m_pauses.size()) {
            finish(outcome.failure);
            return;
        }
        m_pause.start(m_outbox.m_pauses[m_tries - 1], [this, failure = outcome.failure] {
            if (m_job.wanted())
                gather(0);
            else
                finish(failure);
        });
    }

    void finish(const std::string& failure)
    {
        m_job.done(m_server, m_tries, failure);
        m_outbox.m_deliveries.erase(m_place);
    }

    Outbox& m_outbox;
    Job m_job;
    std::list<Delivery>::iterator m_place;
    std::vector<std::string> m_needed;
    std::map<std::string, SecretValue> m_values;
    std::string m_server;
    std::size_t m_tries = 0;
    Timer m_pause;
    std::optional<Courier> m_courier;
    Lifetime m_lifetime;
};

Outbox::Outbox(Loop& loop, SecretStore& secrets, Clock clock, std::vector<Duration> pauses)
    : m_loop{loop}, m_secrets{secrets}, m_clock{std::move(clock)}, m_pauses{std::move(pauses)},
      m_resolver{loop, 2}
{
}

Outbox::~Outbox() = default;

void Outbox::send(Job job)
{
    const auto place = m_deliveries.emplace(m_deliveries.end(), *this, std::move(job));
    place->start(place);
}

} // namespace cordon::webhook
