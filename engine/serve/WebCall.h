#pragma once

#include "engine/base/Json.h"
#include "engine/http/Message.h"

#include <functional>
#include <map>

namespace cordon {

/// A whole request, answered from a thread that may block.
class WebCall {
public:
    /// Waits until the client has room. False once it has gone. The head comes with the first part.
    using Send =
        std::function<bool(std::optional<Response> head, std::string_view part, bool isLast)>;

    WebCall(Request request, std::string body, Send send);

    [[nodiscard]] const Request& request() const { return m_request; }
    [[nodiscard]] const std::string& body() const { return m_body; }
    /// Of the body. An empty one is an empty object.
    [[nodiscard]] Json json() const;
    [[nodiscard]] std::string header(std::string_view lowerName) const;
    /// The path's parts, decoded.
    [[nodiscard]] const std::vector<std::string>& parts() const { return m_parts; }
    /// Whether it fits a line such as "GET /sandboxes/*/logs". A last part "**" is any rest.
    [[nodiscard]] bool is(std::string_view pattern) const;
    [[nodiscard]] std::vector<std::string> all(const std::string& parameter) const;
    [[nodiscard]] std::string value(const std::string& parameter) const;
    /// Throws InvalidInput unless it is missing or a whole number.
    [[nodiscard]] int count(const std::string& parameter, int otherwise) const;

    /// A null body is none.
    void reply(int status, const Json& body = {}, Headers headers = {});
    /// Sets the head that goes out with the first write.
    void prepare(int status, const std::string& contentType, Headers headers = {});
    /// False once the client has gone. Without a last part, it sees a broken response.
    bool write(std::string_view part, bool isLast = false);
    [[nodiscard]] bool hasBegun() const { return m_begun; }

private:
    Request m_request;
    std::string m_body;
    Send m_send;
    std::vector<std::string> m_parts;
    std::multimap<std::string, std::string> m_query;
    std::optional<Response> m_head;
    bool m_begun = false;
};

/// "a=1&b=2", decoded.
[[nodiscard]] std::multimap<std::string, std::string> formFields(std::string_view form);

} // namespace cordon
