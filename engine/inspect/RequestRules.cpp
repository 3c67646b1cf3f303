#include "engine/inspect/RequestRules.h"

#include "engine/base/Text.h"
#include "engine/inspect/OtherMethods.h"
#include "engine/policy/TrafficDecision.h"

#include <algorithm>
#include <utility>

namespace cordon {
namespace {

constexpr std::size_t maxShownBodyBytes = 4096;
constexpr std::size_t maxShownPlaceBytes = 1024;

class Denial final : public Filter {
public:
    Denial(PassagePtr passage, RequestDecision decision)
        : m_passage{std::move(passage)}, m_decision{std::move(decision)}
    {
    }

    /// Worded only now, when the scan has masked the path.
    void onRequest(Request /*request*/) override
    {
        const RequestLine& line = m_passage->line;
        refuse("Cordon refused " + line.method + ' '
               + printable(line.place().substr(0, maxShownPlaceBytes)) + ": " + m_decision.reason
               + ". If you need it, ask the user to " + m_decision.remedy + '.');
    }

private:
    PassagePtr m_passage;
    RequestDecision m_decision;
};

class RequestRules final : public Inspector {
public:
    explicit RequestRules(const Policy& policy) : m_policy{policy} {}

    [[nodiscard]] bool mustRead(const Endpoint& endpoint) const override
    {
        return hasRequestRules(m_policy, endpoint);
    }

    std::unique_ptr<Filter> filterFor(const Request& request, const PassagePtr& passage) override
    {
        const RequestLine& line = passage->line;
        const RequestDecision decision = strictestFor(request, line);
        if (!decision.rule.empty())
            passage->notes["rule"] = decision.rule;
        if (decision.verdict == Verdict::Ask)
            passage->doubts.push_back({decision.reason, decision.onlyIfItWrites});
        if (decision.verdict != Verdict::Deny)
            return nullptr;
        return std::make_unique<Denial>(passage, decision);
    }

private:
    [[nodiscard]] RequestDecision strictestFor(const Request& request,
                                               const RequestLine& line) const
    {
        std::vector<RequestDecision> decisions;
        for (const RequestLine& each : withOtherMethods(request, line))
            decisions.push_back(decideRequest(m_policy, each));
        return std::move(*std::ranges::min_element(decisions, {}, &Decision::verdict));
    }

    const Policy& m_policy;
};

/// Reads the start of a body of known length first, so that the prompt can show it. One of unknown
/// length may not come before the response does.
class DoubtFilter final : public PassageFilter {
public:
    using PassageFilter::PassageFilter;

    void onRequest(Request request) override
    {
        if (passage().doubts.empty()) {
            Filter::onRequest(std::move(request));
            return;
        }
        const Request& head = m_request.emplace(std::move(request));
        if (head.hasBody && head.length > 0)
            askForBody();
        else
            ask();
    }

    void onRequestData(std::string_view bytes) override
    {
        if (!m_request) {
            Filter::onRequestData(bytes);
            return;
        }
        m_body += bytes;
        if (m_body.size() >= std::min<std::uint64_t>(m_request->length.value(), maxShownBodyBytes))
            ask();
    }

private:
    [[nodiscard]] std::string detail(const Request& request) const
    {
        std::string text = printable(request.method + ' ' + request.scheme + "://"
                                     + request.authority + request.target);
        if (request.webSocket)
            return text + "\n\nIt opens a WebSocket, whose messages are not asked about.";
        if (!request.hasBody)
            return text;
        if (!request.length)
            return text + "\n\nA body of unknown length follows.";
        text += "\n\nA body of " + std::to_string(*request.length) + " bytes"
                + (*request.length > maxShownBodyBytes ? ", which starts:" : ":");
        for (const std::string& line : split(m_body.substr(0, maxShownBodyBytes), '\n'))
            text += '\n' + printable(line);
        return text;
    }

    void ask()
    {
        const RequestLine& line = passage().line;
        askUser({.action = "http.request",
                 .resourceType = "url",
                 .resourceName = line.place(),
                 .summary = "send " + emphasised(line.method + ' ' + line.path) + " to "
                            + emphasised(line.endpoint.host),
                 .detail = detail(m_request.value())},
                [this] {
                    Filter::onRequest(std::exchange(m_request, {}).value());
                    Filter::onRequestData(std::exchange(m_body, {}));
                });
    }

    std::optional<Request> m_request;
    std::string m_body;
};

class DoubtAsker final : public Inspector {
public:
    explicit DoubtAsker(Overseer& overseer) : m_overseer{overseer} {}

    std::unique_ptr<Filter> filterFor(const Request& /*request*/,
                                      const PassagePtr& passage) override
    {
        return std::make_unique<DoubtFilter>(m_overseer, passage);
    }

private:
    Overseer& m_overseer;
};

} // namespace

std::unique_ptr<Inspector> makeRequestRules(const Policy& policy)
{
    return std::make_unique<RequestRules>(policy);
}

std::unique_ptr<Inspector> makeDoubtAsker(Overseer& overseer)
{
    return std::make_unique<DoubtAsker>(overseer);
}

} // namespace cordon
