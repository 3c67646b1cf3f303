#include "engine/serve/WebCall.h"

#include "engine/base/Error.h"
#include "engine/base/Numbers.h"
#include "engine/base/Percent.h"
#include "engine/base/Text.h"

#include <algorithm>

namespace cordon {

std::multimap<std::string, std::string> formFields(std::string_view form)
{
    std::multimap<std::string, std::string> fields;
    for (std::string pair : split(form, '&')) {
        std::ranges::replace(pair, '+', ' ');
        const std::size_t mark = std::min(pair.find('='), pair.size());
        fields.emplace(percentDecoded(pair.substr(0, mark)),
                       percentDecoded(pair.substr(std::min(mark + 1, pair.size()))));
    }
    return fields;
}

WebCall::WebCall(Request request, std::string body, Send send)
    : m_request{std::move(request)}, m_body{std::move(body)}, m_send{std::move(send)}
{
    const std::string_view target = m_request.target;
    const std::size_t mark = target.find('?');
    for (const std::string& part : split(target.substr(0, mark), '/'))
        m_parts.push_back(percentDecoded(part));
    if (mark != std::string_view::npos)
        m_query = formFields(target.substr(mark + 1));
}

Json WebCall::json() const
{
    return m_body.empty() ? Json::object() : parseJson(m_body);
}

std::string WebCall::header(std::string_view lowerName) const
{
    return std::string{m_request.find(lowerName).value_or("")};
}

bool WebCall::is(std::string_view pattern) const
{
    const std::size_t blank = pattern.find(' ');
    const std::string_view method = pattern.substr(0, blank);
    const std::vector<std::string> wanted = split(pattern.substr(blank + 1), '/');
    const auto [left, unmatched] =
        std::ranges::mismatch(wanted, m_parts, [](const std::string& one, const std::string& part) {
            return one == "*" || one == part;
        });
    return (method == "*" || method == m_request.method)
           && (left == wanted.end() ? unmatched == m_parts.end() : *left == "**");
}

std::vector<std::string> WebCall::all(const std::string& parameter) const
{
    std::vector<std::string> values;
    for (auto [at, end] = m_query.equal_range(parameter); at != end; ++at)
        values.push_back(at->second);
    return values;
}

std::string WebCall::value(const std::string& parameter) const
{
    const auto found = m_query.find(parameter);
    return found == m_query.end() ? "" : found->second;
}

int WebCall::count(const std::string& parameter, int otherwise) const
{
    const std::string text = value(parameter);
    const int number = text.empty() ? otherwise : wholeNumber<int>(text).value_or(-1);
    if (number < 0)
        throw Error{ErrorCode::InvalidInput, parameter + " must be a whole number"};
    return number;
}

void WebCall::reply(int status, const Json& body, Headers headers)
{
    prepare(status, "application/json", std::move(headers));
    write(body.is_null() ? "" : dumpJson(body), true);
}

void WebCall::prepare(int status, const std::string& contentType, Headers headers)
{
    headers.push_back({"Content-Type", contentType});
    m_head = Response{{std::move(headers), status != 204 && m_request.method != "HEAD"}, status};
}

bool WebCall::write(std::string_view part, bool isLast)
{
    if (m_head && !m_head->hasBody)
        part = {};
    else if (m_head && isLast)
        m_head->length = part.size();
    m_begun = true;
    return m_send(std::exchange(m_head, {}), part, isLast);
}

} // namespace cordon
