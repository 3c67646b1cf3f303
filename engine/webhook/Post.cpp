#include "engine/webhook/Post.h"

#include "engine/base/Text.h"
#include "engine/base/Version.h"
#include "engine/policy/TrafficSyntax.h"

#include <algorithm>

namespace cordon::webhook {
namespace {

constexpr Duration patience = std::chrono::seconds{15};

std::string checkedUrl(const std::string& url)
try {
    return normalWebUrl(url);
} catch (const Error&) {
    throw Error{ErrorCode::InvalidInput, "its URL is not of the form https://example.com/path"};
}

Request requestFor(const Post::Letter& letter)
{
    const std::string url = letter.url.substr(0, letter.url.find('#'));
    const std::size_t start = url.find("://") + 3;
    const std::size_t end = std::min(url.find_first_of("/?", start), url.size());
    Request request{{letter.headers, true, letter.body.size()},
                    "POST",
                    (url[end] == '/' ? "" : "/") + url.substr(end),
                    url.substr(start, end - start)};
    request.headers.push_back({"Content-Type", "application/json"});
    request.headers.push_back({"User-Agent", "cordon/" + version()});
    return request;
}

} // namespace

Post::Post(Loop& loop, Worker& resolver, const Internet& internet, const Policy& policy,
           Letter letter, Done done)
    : m_loop{loop}, m_policy{policy}, m_letter{std::move(letter)}, m_done{std::move(done)},
      m_timer{loop}
{
    m_letter.url = checkedUrl(m_letter.url);
    m_endpoint = parseTarget(m_letter.url);
    Approach::Way way{m_endpoint, nullptr, [this](const std::string&, const auto& use) {
                          use(m_letter.proxyPassword, "");
                      }};
    const auto route = std::ranges::find(policy.network.routes, m_endpoint, &Route::from);
    if (route != policy.network.routes.end())
        way.target = route->to;
    else
        way.proxy = proxyFor(policy.traffic, m_endpoint);

    m_timer.start(patience, [this] { finish({.failure = "the server did not answer in time"}); });
    m_approach.emplace(
        loop, resolver, internet, std::move(way),
        Approach::Handlers{
            [this](const auto& addresses) { m_approach->dial(addresses); },
            [this](Dial::Outcome outcome) { secure(std::move(outcome.socket), outcome.failure); }});
}

void Post::secure(Fd socket, const std::string& failure)
{
    if (!socket) {
        finish({.failure = failure});
        return;
    }
    m_pipe = socketPipe(m_loop, std::move(socket));
    if (!m_letter.url.starts_with("https:")) {
        send();
        return;
    }
    m_tls.emplace(m_loop, systemAuthorities, m_policy.extraCaPem);
    m_pipe = m_tls->connect(std::move(m_pipe), m_endpoint.host, {"http/1.1"},
                            [this](const Handshake& handshake) {
                                if (handshake.failure.empty())
                                    send();
                                else
                                    finish({.failure = handshake.failure});
                            });
}

void Post::send()
{
    m_client = callHttp(m_loop, HttpVersion::One, std::move(m_pipe), {.onClosed = [] {}});
    m_exchange.emplace(m_client->send(requestFor(m_letter)));
    const auto answered = [this](const Response& response) {
        if (!response.isInterim()) {
            finish(
                {response.status, response.status / 100 == 2
                                      ? ""
                                      : "the server answered " + std::to_string(response.status)});
        }
    };
    m_exchange->start({.onResponse = answered,
                       .onFailed = [this](const std::string& why) { finish({.failure = why}); }});
    m_exchange->write(m_letter.body);
    m_exchange->finish();
}

void Post::finish(Outcome outcome)
{
    // Later, because an exchange's handler may not destroy its connection.
    if (!std::exchange(m_finished, true))
        m_timer.start({},
                      [done = std::move(m_done), outcome = std::move(outcome)] { done(outcome); });
}

} // namespace cordon::webhook
