#include "engine/scan/Scanning.h"

#include "engine/http/Coding.h"
#include "engine/http/FrameReader.h"
#include "engine/scan/Carrier.h"
#include "engine/scan/HeadScan.h"
#include "engine/usage/ModelCall.h"

#include <utility>

namespace cordon {
namespace {

/// Of one request, and of all at a time.
constexpr std::uint64_t maxGatheredBytes = 4 << 20;
constexpr std::uint64_t maxAllGatheredBytes = 16 << 20;

/// Before a large push, git tries the server with an empty one.
constexpr std::uint64_t gitProbeBytes = 4;

struct Shared {
    ScanContext context;
    /// Compiled at the first request.
    std::optional<Shapes> shapes;
    std::uint64_t gatheredBytes = 0;
};

bool isPush(const Request& request, const RequestLine& line)
{
    return request.hasBody && request.length != gitProbeBytes && !line.parts.empty()
           && line.parts.back() == "git-receive-pack";
}

Place placeOfBody(const Request& request, const RequestLine& line)
{
    const std::string words = request.webSocket ? "a WebSocket message" : "the body";
    if (isModelCall(line, request.webSocket))
        return {words, Place::Use::Conversation};
    if (isPush(request, line))
        return {words, Place::Use::Pack};
    // OAuth renews a login there.
    const bool renews = !line.parts.empty()
                        && (line.parts.back() == "token" || line.parts.back() == "access_token");
    return {words, renews ? Place::Use::Login : Place::Use::Other};
}

class ScanFilter final : public PassageFilter {
public:
    ScanFilter(Shared& shared, const PassagePtr& passage, bool suspect)
        : PassageFilter{shared.context.overseer, passage}, m_shared{shared},
          m_review{shared.context, *passage}, m_suspect{suspect}
    {
    }

    void onRequest(Request request) override
    {
        if (m_suspect) {
            scanTarget(request.target, shapes(), m_review);
            scanHeaders(request.headers, shapes(), m_shared.context.placeholders, m_review);
        }
        if (request.webSocket)
            offerNoExtensions(request);
        if (request.hasBody || request.webSocket)
            prepareFor(request);
        m_head = std::move(request);
        if (m_gatheredBytes != 0)
            askForBody();
        else
            decide([this] { sendHead(); });
    }

    void onRequestData(std::string_view bytes) override
    {
        m_carrier->take(bytes, false);
        if (m_gatheredBytes == 0)
            decide([this] { sendBody(); });
    }

    void onRequestEnd(Headers trailers) override
    {
        if (m_carrier)
            m_carrier->take({}, true);
        scanHeaders(trailers, shapes(), m_shared.context.placeholders, m_review);
        decide([this, trailers = std::move(trailers)] {
            sendBody();
            Filter::onRequestEnd(trailers);
        });
    }

    void onOver(const Outcome& /*outcome*/) override { m_shared.gatheredBytes -= m_gatheredBytes; }

private:
    [[nodiscard]] const Shapes& shapes() const { return m_shared.shapes.value(); }

    void prepareFor(const Request& request)
    {
        const ScanAction strictest = m_shared.context.strictest;
        if (isPush(request, passage().line)) {
            // A push is put to the user anyway, and refusing every one would help nobody.
            m_review.considerUnreadable("a git pack", ScanAction::Record);
            if (strictest <= ScanAction::Ask)
                passage().doubts.push_back({"its git pack cannot be scanned"});
        }
        // A short body is read whole first: one question covers it, and the server sees nothing
        // of one that is refused. A compressed one can be redacted only so.
        const bool isCompressed = codingOf(request) != Coding::Identity;
        const std::uint64_t length = request.length.value_or(0);
        if (strictest <= (isCompressed ? ScanAction::Redact : ScanAction::Ask)
            && length <= std::min(maxGatheredBytes, maxAllGatheredBytes - m_shared.gatheredBytes))
            m_shared.gatheredBytes += m_gatheredBytes = length;

        m_carrier = Carrier::of(
            request, shapes(), m_gatheredBytes != 0,
            {[this, place = placeOfBody(request, passage().line)](const ScanFinding& finding) {
                 m_review.consider(finding, place, [&] { return m_carrier->mask(finding); });
             },
             [this, strictest](const std::string& what) {
                 m_review.considerUnreadable(what, strictest);
             }});
    }

    void decide(const Callback& proceed)
    {
        // What curl sends is often on its command line.
        if (passage().notes.contains("scan") && !std::exchange(m_processHidden, true))
            hideMatches(passage().process, shapes());
        if (!m_review.refusal().empty()) {
            refuse(m_review.refusal());
        } else if (m_review.mustAsk()) {
            askUser(m_review.question(), [this, proceed] {
                m_review.noteAnswer(true);
                proceed();
            });
        } else {
            proceed();
        }
    }

    void onDenied(const std::string& refusal) override
    {
        m_review.noteAnswer(false);
        refuse(refusal);
    }

    void sendHead() { Filter::onRequest(std::exchange(m_head, {}).value()); }

    void sendBody()
    {
        if (!m_carrier)
            return;
        const std::string bytes = m_carrier->release();
        if (m_head) {
            m_head->length = bytes.size();
            sendHead();
        }
        Filter::onRequestData(bytes);
        if (m_carrier->isBetweenMessages())
            m_review.forgetApprovals();
    }

    Shared& m_shared;
    Review m_review;
    bool m_suspect;
    bool m_processHidden = false;
    std::optional<Request> m_head;
    std::unique_ptr<Carrier> m_carrier;
    /// 0 if the body streams.
    std::uint64_t m_gatheredBytes = 0;
};

class Scanning final : public Inspector {
public:
    Scanning(Overseer& overseer, const Traffic& traffic,
             const std::map<std::string, std::string>& placeholders)
        : m_traffic{traffic}, m_shared{{overseer, {}, strictestAction(traffic.scan)}}
    {
        for (const auto& entry : placeholders)
            m_shared.context.placeholders.push_back(entry.second);
    }

    [[nodiscard]] bool mustRead(const Endpoint& /*endpoint*/) const override
    {
        return m_shared.context.strictest <= ScanAction::Ask;
    }

    std::unique_ptr<Filter> filterFor(const Request& request, const PassagePtr& passage) override
    {
        if (m_shared.context.strictest == ScanAction::Off)
            return nullptr;
        const Shapes& shapes =
            m_shared.shapes ? *m_shared.shapes : m_shared.shapes.emplace(m_traffic);
        const bool suspect = isSuspect(request, shapes);
        if (suspect) {
            hideMatches(passage->line.path, shapes);
            hideMatches(passage->process, shapes);
        }
        if (!suspect && !request.hasBody && !request.webSocket)
            return nullptr;
        return std::make_unique<ScanFilter>(m_shared, passage, suspect);
    }

private:
    const Traffic& m_traffic;
    Shared m_shared;
};

} // namespace

std::unique_ptr<Inspector> makeScanning(Overseer& overseer, const Traffic& traffic,
                                        const std::map<std::string, std::string>& placeholders)
{
    return std::make_unique<Scanning>(overseer, traffic, placeholders);
}

} // namespace cordon
