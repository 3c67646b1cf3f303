#include "engine/forward/WebCaller.h"

#include "engine/base/Text.h"
#include "engine/secrets/SecretStore.h"

#include <boost/algorithm/string/replace.hpp>

#include <charconv>
#include <ctime>

namespace cordon::forward {
namespace {

constexpr std::size_t maxQuotedBytes = 200;
constexpr std::int64_t maxRetrySeconds = 3600;

/// Seconds, or a date.
Duration retryAfterIn(const Response& response)
{
    const std::string text{response.find("retry-after").value_or("")};
    std::int64_t seconds = 0;
    if (std::tm date{}; strptime(text.c_str(), "%a, %d %b %Y %T GMT", &date) != nullptr)
        seconds = timegm(&date) - std::time(nullptr);
    else
        std::from_chars(text.data(), text.data() + text.size(), seconds);
    return std::chrono::seconds{std::clamp<std::int64_t>(seconds, 0, maxRetrySeconds)};
}

Json objectIn(const std::string& body)
try {
    const Json json = parseJson(body);
    return json.is_object() ? json : Json::object();
} catch (const Error&) {
    return Json::object();
}

WebCaller::Reply replyFrom(const Courier::Outcome& outcome)
{
    WebCaller::Reply reply{outcome.response.status, objectIn(outcome.body), outcome.failure,
                           retryAfterIn(outcome.response)};
    // A portal or a wrong URL says 200 to anything.
    if (reply.failure.empty()
        && asciiLower(outcome.response.find("content-type").value_or("")).starts_with("text/html"))
        reply.failure = "the server answered with a web page, so it is no collector";
    return reply;
}

} // namespace

WebCaller::WebCaller(const Sink::Setting& setting, std::string scheme, Headers extra)
    : m_setting{setting}, m_scheme{std::move(scheme)}, m_extra{std::move(extra)},
      m_courier{setting.loop, setting.resolver, setting.internet, setting.collector.itinerary()}
{
    for (const auto& [name, value] : setting.collector.headers)
        m_extra.push_back({name, value});
}

void WebCaller::post(const std::string& path, std::string body, Done done)
{
    Courier::Letter letter{m_setting.collector.baseUrl + path, "application/json", m_extra,
                           std::move(body)};
    letter.patience = std::chrono::seconds{30};
    m_calls.emplace_back(std::move(letter), std::move(done));
    if (m_calls.size() == 1)
        begin();
}

void WebCaller::begin()
{
    m_setting.loop.post(
        m_lifetime.guard([this] { gather(m_setting.collector.secretHeaders.begin()); }));
}

/// For each call, so that a secret that was changed or removed is not used again.
void WebCaller::gather(Secret next)
{
    if (next == m_setting.collector.secretHeaders.end()) {
        send();
        return;
    }
    m_setting.secrets.value(next->second, m_lifetime.guard([this, next](const SecretValue& value,
                                                                        const Error* failure) {
        m_secrets[next->first] = value;
        if (failure != nullptr)
            finish({.failure = failure->what()});
        else
            gather(std::next(next));
    }));
}

void WebCaller::send()
try {
    Courier::Letter& letter = m_calls.front().first;
    for (const auto& [name, value] : m_secrets)
        letter.headers.push_back({name, m_scheme + value.reveal()});
    m_courier.post(std::move(letter),
                   [this](const Courier::Outcome& outcome) { finish(replyFrom(outcome)); });
} catch (const Error& error) {
    finish({.failure = error.what()});
}

void WebCaller::finish(const Reply& reply)
{
    const Done done = std::move(m_calls.front().second);
    m_calls.pop_front();
    if (!m_calls.empty())
        begin();
    done(reply);
}

std::string WebCaller::quoted(const Json& words) const
{
    if (!words.is_string() || words.get_ref<const std::string&>().empty())
        return {};
    std::string text = words;
    // Word by word, since a server may repeat a token without its "Bearer".
    for (const auto& entry : m_secrets) {
        for (const std::string& part : split(entry.second.reveal(), ' '))
            boost::replace_all(text, part, "*");
    }
    return " (" + printable(text.substr(0, maxQuotedBytes)) + ')';
}

} // namespace cordon::forward
