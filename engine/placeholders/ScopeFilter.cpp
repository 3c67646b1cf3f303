#include "engine/placeholders/ScopeFilter.h"

#include "engine/base/Text.h"
#include "engine/placeholders/GraphQlScope.h"
#include "engine/placeholders/SecretInspectors.h"

#include <algorithm>

namespace cordon {
namespace {

using Kind = Reach::Kind;

constexpr std::size_t maxQueryBytes = 64 << 10;
constexpr std::size_t maxNumbers = 256;

/// Whether the server will take the operation from the body, and read it as it is read here.
bool isPlainJsonPost(const Request& request, const RequestLine& line)
{
    const auto types = std::ranges::count_if(
        request.headers, [](const Header& header) { return header.is("content-type"); });
    return line.method == "POST" && line.query.empty() && request.hasBody && types == 1
           && asciiLower(*request.find("content-type")).starts_with("application/json")
           && !request.find("content-encoding") && request.length.value_or(0) <= maxQueryBytes;
}

} // namespace

ScopeFilter::ScopeFilter(Overseer& overseer, PassagePtr passage, GitHost host,
                         std::vector<const HeldSecret*> tokens, Numbers& numbers)
    : PassageFilter{overseer, std::move(passage)}, m_host{std::move(host)},
      m_tokens{std::move(tokens)}, m_numbers{numbers}
{
}

void ScopeFilter::onRequest(Request request)
{
    m_reach = m_host.reachOf(passage().line);
    const std::string& repository = m_reach.repository;
    m_request = std::move(request);
    if (m_reach.kind == Kind::Nothing
        || (m_reach.kind == Kind::Repository && m_host.isRemote(repository))
        || (m_reach.kind == Kind::Numbered && m_numbers.contains(m_host.site() + '/' + repository)))
        pass();
    else if (m_reach.kind == Kind::GraphQl && isPlainJsonPost(*m_request, passage().line))
        askForBody();
    else
        needGrant(m_reach.kind == Kind::Repository ? repository : wholeSite);
}

void ScopeFilter::onRequestData(std::string_view bytes)
{
    if (!m_request) {
        Filter::onRequestData(bytes);
        return;
    }
    m_body += bytes;
    if (m_body.size() > maxQueryBytes)
        needGrant(wholeSite);
}

void ScopeFilter::onRequestEnd(Headers trailers)
{
    if (m_request) {
        m_trailers = std::move(trailers);
        judgeGraphQl();
    } else {
        Filter::onRequestEnd(std::move(trailers));
    }
}

void ScopeFilter::judgeGraphQl()
{
    auto others = repositoriesReadBy(m_body).value_or(std::set{wholeSite});
    std::erase_if(others, [this](const std::string& name) { return m_host.isRemote(name); });
    if (others.empty())
        pass();
    else
        needGrant(others.size() == 1 ? *others.begin() : wholeSite);
}

void ScopeFilter::needGrant(const std::string& repository)
{
    m_wanted = m_host.site() + '/' + repository;
    hold(Wait::ForMachine);
    m_call = overseer().call("secret.grant_for", {{"repository", m_wanted}},
                             later([this](const Json& result, Fd, const Error* failure) {
                                 if (failure != nullptr)
                                     throw *failure;
                                 if (result.contains("grant"))
                                     passage().notes[grantNote] = result["grant"];
                                 resumeAfter(
                                     [&] { result.contains("grant") ? pass() : goWithoutGrant(); });
                             }));
}

void ScopeFilter::goWithoutGrant()
{
    const bool isNamed = m_reach.kind == Kind::Repository;
    if (m_reach.reads && (isNamed || m_reach.kind == Kind::Unknown)) {
        std::erase_if(m_request->headers, [this](const Header& header) {
            return std::ranges::any_of(m_tokens,
                                       [&](const auto* token) { return token->isIn({header}); });
        });
        m_withheld = true;
        passage().notes["secret_withheld"] = "no remote and no grant: " + m_wanted;
    } else if (isNamed) {
        refuse("Cordon refused the request: " + explanation());
        return;
    } else {
        passage().doubts.push_back({"it carries " + m_tokens.front()->name()
                                    + ", and Cordon cannot tell that it keeps to this workspace's "
                                      "remotes (`cordon secret grant '"
                                    + m_wanted + "'` would let it)"});
    }
    pass();
}

void ScopeFilter::pass()
{
    Filter::onRequest(std::exchange(m_request, {}).value());
    Filter::onRequestData(std::exchange(m_body, {}));
    if (auto trailers = std::exchange(m_trailers, {}))
        Filter::onRequestEnd(std::move(*trailers));
}

std::string ScopeFilter::explanation() const
{
    return m_tokens.front()->name()
           + " works only for this workspace's own remotes. If you need it here, ask the user to "
             "run `cordon secret grant '"
           + m_wanted + "'`.";
}

void ScopeFilter::onResponse(Response response)
{
    // A client would only report a wrong password.
    if (m_withheld && response.status == 401) {
        refuse("The server wants credentials, and Cordon sent none: " + explanation());
        return;
    }
    if (m_withheld && response.status >= 400)
        response.headers.push_back({"X-Cordon-Note", "Sent without credentials: " + explanation()});
    if (m_reach.kind == Kind::Repository && m_wanted.empty())
        learnNumber(response);
    Filter::onResponse(std::move(response));
}

/// GitHub's links to further pages name the repository by its number.
void ScopeFilter::learnNumber(const Response& response)
{
    const std::string_view link = response.find("link").value_or("");
    const auto parts = split(link.substr(0, link.find_first_of("?>")), '/');
    // "<https:", the host, and then the path.
    const std::size_t at = parts.size() > 2 && parts[2] == "api" ? 4 : 2;
    if (response.status == 200 && parts.size() > at + 1 && parts[at] == "repositories"
        && m_numbers.size() < maxNumbers)
        m_numbers.insert(m_host.site() + '/' + parts[at + 1]);
}

} // namespace cordon
