#include "engine/actions/ActionFilter.h"
#include "engine/actions/Actions.h"
#include "engine/actions/Examiners.h"

#include <algorithm>

namespace cordon {
namespace {

constexpr std::size_t maxRememberedServers = 8;

/// What each repository's server last said that it has, by the repository's URL.
using Tips = std::map<std::string, std::optional<std::vector<std::string>>>;

/// The URL without its last few parts.
std::string repositoryUrl(const RequestLine& line, std::size_t dropped)
{
    std::string url = line.endpoint.text();
    for (std::size_t at = 0; at + dropped < line.parts.size(); ++at)
        url += '/' + line.parts[at];
    return url;
}

class AdvertisementFilter final : public Filter {
public:
    AdvertisementFilter(Tips& tips, std::string url) : m_tips{tips}, m_url{std::move(url)} {}

    void onRequest(Request request) override
    {
        acceptOnlyInflatable(request);
        Filter::onRequest(std::move(request));
    }

    void onResponse(Response response) override
    {
        m_done = response.status != 200;
        if (codingOf(response) != Coding::Identity)
            m_inflater.emplace();
        Filter::onResponse(std::move(response));
    }

    void onResponseData(std::string_view bytes) override
    {
        try {
            if (m_inflater && !m_done)
                m_inflater->take(bytes, [this](std::string_view plain) { read(plain); });
            else
                read(bytes);
        } catch (const Error&) {
            m_done = true;
        }
        Filter::onResponseData(bytes);
    }

private:
    void read(std::string_view bytes)
    {
        if (m_done || !m_reader.feed(bytes))
            return;
        m_done = true;
        if (m_tips.size() == maxRememberedServers && !m_tips.contains(m_url))
            m_tips.clear();
        m_tips[m_url] = m_reader.tips();
    }

    Tips& m_tips;
    std::string m_url;
    AdvertisementReader m_reader;
    std::optional<Inflater> m_inflater;
    bool m_done = false;
};

class ActionInspector final : public Inspector {
public:
    ActionInspector(Loop& loop, Overseer& overseer, const Traffic& traffic, PushEvidence evidence)
        : m_context{loop, overseer, traffic}, m_evidence{std::move(evidence)}
    {
    }

    [[nodiscard]] bool mustRead(const Endpoint& endpoint) const override
    {
        const auto covers = [&endpoint](const OwnAction& own) {
            return own.pattern.host.covers(endpoint);
        };
        const auto isRemote = [&endpoint](const Remote& remote) {
            return !remote.ssh && remote.endpoint == endpoint;
        };
        const Traffic& traffic = m_context.traffic;
        // A forge's SSH is on the same host as its API.
        const bool isSsh =
            endpoint.port == 22 || std::ranges::any_of(traffic.remotes, [&](const Remote& remote) {
                return remote.ssh && remote.endpoint == endpoint;
            });
        return !isSsh
               && (std::ranges::any_of(traffic.ownActions, covers)
                   || std::ranges::any_of(traffic.remotes, isRemote)
                   || hasOwnCatalogue(traffic, endpoint));
    }

    std::unique_ptr<Filter> filterFor(const Request& request, const PassagePtr& passage) override
    {
        const RequestLine& line = passage->line;
        Recognition found = recognise(m_context.traffic, line);
        if (auto examiner = examinerFor(request, line, found))
            return std::make_unique<ActionFilter>(m_context, passage, std::move(examiner));
        if (!found.series.announces.empty()) {
            const std::string key = allowanceKey(line.endpoint, found.series.announces);
            m_context.allowances.announce(key, std::move(found));
        }
        if (line.method == "GET" && line.query == "service=git-receive-pack")
            return std::make_unique<AdvertisementFilter>(m_tips, repositoryUrl(line, 2));
        return nullptr;
    }

private:
    std::unique_ptr<Examiner> examinerFor(const Request& request, const RequestLine& line,
                                          const Recognition& found)
    {
        const Traffic& traffic = m_context.traffic;
        std::vector<RequestLine> lines = linesOf(request, line);
        // What could be taken for another request gets no benefit from its body.
        if (found.body == "graphql" && lines.size() == 1)
            return examineGraphQl(traffic, request, line, findingFor(traffic, lines));
        if (found.body == "lfs" && lines.size() == 1)
            return examineLfs(traffic, line, findingFor(traffic, lines));
        if (found.body == "push") {
            const auto tips = m_tips.find(repositoryUrl(line, 1));
            return examinePush(m_evidence, line, found.repository,
                               tips == m_tips.end() ? std::nullopt : tips->second,
                               findingFor(traffic, lines));
        }
        return examineByPath(traffic, request, std::move(lines), found);
    }

    ActionContext m_context;
    PushEvidence m_evidence;
    Tips m_tips;
};

} // namespace

std::unique_ptr<Inspector> makeActionInspector(Loop& loop, Overseer& overseer,
                                               const Traffic& traffic, PushEvidence evidence)
{
    return std::make_unique<ActionInspector>(loop, overseer, traffic, std::move(evidence));
}

} // namespace cordon
