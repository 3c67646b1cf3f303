#pragma once

#include "engine/base/Json.h"
#include "engine/base/SecretValue.h"
#include "engine/courier/Courier.h"
#include "engine/forward/Sink.h"

namespace cordon::forward {

/// Posts JSON to a collector, with its headers and secrets. Calls take turns on one connection.
class WebCaller {
public:
    struct Reply {
        /// 0 if none came.
        int status = 0;
        /// Empty unless the body is a JSON object.
        Json body = Json::object();
        /// Empty for a success.
        std::string failure;
        Duration retryAfter{};
    };
    /// Runs once, from the loop.
    using Done = std::function<void(const Reply&)>;

    /// `setting` must outlive it. `scheme` precedes each secret's value.
    WebCaller(const Sink::Setting& setting, std::string scheme, Headers extra);

    void post(const std::string& path, std::string body, Done done);

    /// A collector's own words in brackets, made inert and without our secrets. Empty if `words`
    /// is not text.
    [[nodiscard]] std::string quoted(const Json& words) const;

private:
    using Secret = std::map<std::string, std::string>::const_iterator;

    void begin();
    void gather(Secret next);
    void send();
    void finish(const Reply& reply);

    const Sink::Setting& m_setting;
    std::string m_scheme;
    Headers m_extra;
    Courier m_courier;
    /// The first is under way.
    std::deque<std::pair<Courier::Letter, Done>> m_calls;
    std::map<std::string, SecretValue> m_secrets;
    Lifetime m_lifetime;
};

} // namespace cordon::forward
