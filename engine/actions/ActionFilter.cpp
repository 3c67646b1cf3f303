#include "engine/actions/ActionFilter.h"

#include "engine/base/Numbers.h"
#include "engine/base/Text.h"
#include "engine/crypto/Sha256.h"

#include <utility>

namespace cordon {
namespace {

using Need = Examiner::Need;
using Body = Examiner::Body;

constexpr std::size_t maxPeekBytes = 256 << 10;
constexpr std::size_t maxHeldBytes = 4 << 20;
constexpr std::size_t maxHeldBytesOfAll = 64 << 20;
constexpr std::size_t maxShownHeadBytes = 16 << 10;
/// A client may wait for the response before it sends more.
constexpr std::chrono::seconds peekPatience{2};
constexpr std::chrono::seconds holdPatience{30};

/// Only headers that say what is meant. Others may hold credentials.
std::string shownHead(const Request& request)
{
    std::string text = printable(request.method + ' ' + request.scheme + "://" + request.authority
                                 + request.target.substr(0, maxShownHeadBytes));
    for (const Header& header : request.headers) {
        const bool matters = header.is("content-type") || header.is("content-encoding")
                             || header.is("destination") || header.is("x-http-method-override")
                             || header.is("x-http-method") || header.is("x-method-override");
        if (matters && text.size() < maxShownHeadBytes)
            text += '\n' + printable(header.name + ": " + header.value.substr(0, 1024));
    }
    return text
           + (request.webSocket ? "\n\nIt opens a WebSocket, whose messages are not asked about."
                                : "");
}

} // namespace

ActionFilter::ActionFilter(ActionContext& context, PassagePtr passage,
                           std::unique_ptr<Examiner> examiner)
    : PassageFilter{context.overseer, std::move(passage)}, m_context{context},
      m_examiner{std::move(examiner)}
{
}

void ActionFilter::onRequest(Request request)
{
    const Request& head = m_head.emplace(std::move(request));
    const Coding coding = codingOf(head);
    m_shownHead = shownHead(head);
    m_hasCredentials = head.find("authorization").has_value();
    m_length = coding == Coding::Identity ? head.length : std::nullopt;
    m_need = m_examiner->read({});
    if (!head.hasBody || head.webSocket) {
        m_length = 0;
        conclude(Body::Whole);
        return;
    }
    if (coding != Coding::Identity)
        m_inflater.emplace();
    m_unreadable = coding == Coding::Other;
    proceed();
    if (m_state == State::Examining)
        askForBody();
}

void ActionFilter::onRequestData(std::string_view bytes)
{
    if (m_state == State::Passing)
        Filter::onRequestData(bytes);
    if (m_state != State::Examining)
        return;
    m_held += bytes;
    m_context.heldBytes += bytes.size();
    try {
        if (m_inflater)
            m_inflater->take(bytes, [this](std::string_view plain) { examine(plain); });
        else
            examine(bytes);
    } catch (const Error&) {
        m_unreadable = true;
    }
    proceed();
}

void ActionFilter::onRequestEnd(Headers trailers)
{
    m_end = std::move(trailers);
    if (m_state == State::Examining) {
        m_length = m_examinedBytes;
        conclude(Body::Whole);
    } else if (m_state == State::Passing) {
        pass();
    } else if (m_state == State::Discarding) {
        answerRefusal();
    }
}

void ActionFilter::examine(std::string_view bytes)
{
    if (m_need == Need::Nothing)
        return;
    m_start += bytes.substr(0, maxShownBodyBytes - m_start.size());
    m_examinedBytes += bytes.size();
    m_need = m_examiner->read(bytes);
}

void ActionFilter::proceed()
{
    const bool peeks = m_need == Need::Peek;
    if (m_unreadable) {
        conclude(Body::Unreadable);
    } else if (m_need == Need::Nothing) {
        conclude(Body::Partial);
    } else if (m_need == Need::Watch || (peeks && !m_head)
               || m_held.size() > (peeks ? maxPeekBytes : maxHeldBytes)
               || m_context.heldBytes > maxHeldBytesOfAll) {
        stopHolding();
    } else {
        if (!m_stall)
            m_stall.emplace(m_context.loop);
        m_stall->start(peeks ? peekPatience : holdPatience, later([this] { stopHolding(); }));
    }
}

void ActionFilter::stopHolding()
{
    if (m_need == Need::Hold)
        conclude(Body::Partial);
    else
        sendHeld();
}

void ActionFilter::conclude(Body body)
{
    if (m_stall)
        m_stall->cancel();
    m_state = State::Deciding;
    m_finding = m_examiner->conclude(body);
    m_finding.applyDenials(m_context.traffic);
    if (m_finding.actions.size() != 1)
        m_finding.series = {};
    if (!m_finding.actions.empty())
        passage().notes["action"] = m_finding.actions.front().question.action;
    if (!m_finding.refusal.empty()) {
        onDenied(m_finding.refusal);
    } else if (m_finding.actions.empty() || m_finding.allowed) {
        if (m_finding.onlyReads && m_finding.actions.empty())
            std::erase_if(passage().doubts, [](const auto& doubt) { return doubt.onlyIfItWrites; });
        pass();
    } else {
        // What a second try must repeat: all that the user is shown, and all that was examined.
        const Question question = m_finding.question();
        const std::string content = body == Body::Whole ? m_held : m_start;
        m_retryKey = keyOf(sha256(m_shownHead + question.summary)
                           + sha256(m_finding.identity.empty() ? content : m_finding.identity));
        decide();
    }
}

std::string ActionFilter::keyOf(const std::string& name) const
{
    return allowanceKey(passage().line.endpoint, name);
}

bool ActionFilter::isCovered()
{
    const Series& series = m_finding.series;
    auto allowance = m_context.allowances.find(m_retryKey, true);
    if (allowance) {
        passage().doubts.clear();
    } else if (!series.needs.empty()) {
        allowance = m_context.allowances.find(keyOf(series.needs), series.last);
        m_isPartOfSeries = allowance && !series.last;
    }
    if (!allowance)
        return false;
    std::erase_if(passage().doubts, [](const auto& doubt) { return doubt.onlyIfItWrites; });
    m_allowance = *allowance;
    passage().approval = allowance->approval;
    return true;
}

void ActionFilter::decide()
{
    if (isCovered()) {
        pass();
        return;
    }
    const Series& series = m_finding.series;
    if (!series.needs.empty() && !series.last) {
        const auto lookAgain = later([this](const std::string& refusal) {
            m_isPartOfSeries = !refusal.empty();
            if (refusal.empty())
                resumeAfter([this] { decide(); });
            else
                onDenied(refusal);
        });
        if (m_context.allowances.waitFor(keyOf(series.needs), lookAgain)) {
            hold(Wait::ForUser);
            return;
        }
        m_askingFor = keyOf(series.needs);
    }
    ask();
}

void ActionFilter::ask()
{
    Series& series = m_finding.series;
    if (const auto whole = m_context.allowances.announced(m_askingFor)) {
        m_finding.actions.front().question.summary = whole->summary;
        series.opens.insert(series.opens.end(), whole->series.opens.begin(),
                            whole->series.opens.end());
    }
    Question question = m_finding.question();
    if (m_finding.identity.empty()) {
        question.detail += m_shownHead;
        if (m_length != 0)
            question.detail += "\n\n" + shownBody(m_start, m_length);
    }
    if (!m_head) {
        question.detail += "\n\nIts head and first " + counted(m_sentBytes, "byte")
                           + " were sent before it showed what it is. The rest is held.";
    }
    if (!series.opens.empty())
        question.reason += "; a yes also covers its other parts, for five minutes";
    askUser(std::move(question), [this] {
        m_allowance = m_context.allowances.fresh(passage().approval);
        for (const std::string& name : m_finding.series.opens)
            m_context.allowances.open(keyOf(name), m_allowance);
        m_context.allowances.settle(std::exchange(m_askingFor, {}), {});
        pass();
    });
}

void ActionFilter::sendHeld()
{
    if (m_stall)
        m_stall->cancel();
    m_context.heldBytes -= m_held.size();
    m_sentBytes += m_held.size();
    const std::string held = std::exchange(m_held, {});
    if (auto head = std::exchange(m_head, {}))
        Filter::onRequest(std::move(*head));
    Filter::onRequestData(held);
}

void ActionFilter::pass()
{
    m_state = State::Passing;
    sendHeld();
    if (auto trailers = std::exchange(m_end, {}))
        Filter::onRequestEnd(std::move(*trailers));
}

void ActionFilter::dropHeld()
{
    m_context.heldBytes -= std::exchange(m_held, {}).size();
}

void ActionFilter::onDenied(const std::string& refusal)
{
    m_finding.refusal = refusal;
    m_allowance.approval = m_retryKey.empty() ? "" : passage().approval;
    m_context.allowances.settle(std::exchange(m_askingFor, {}), refusal);
    if (!m_examiner->hasOwnRefusal()) {
        refuse(refusal);
        return;
    }
    m_state = State::Discarding;
    dropHeld();
    if (m_end)
        answerRefusal();
    else
        resume();
}

void ActionFilter::answerRefusal()
{
    const Examiner::Reply reply = m_examiner->refusal(m_finding.refusal);
    refuse(m_finding.refusal,
           {{{{"Content-Type", reply.contentType}}}, reply.status, "Refused by Cordon"},
           reply.body);
}

void ActionFilter::onResponse(Response response)
{
    // The server did nothing, and the client is about to send the same with credentials.
    if (response.status == 401 && !m_allowance.approval.empty() && !m_isPartOfSeries)
        m_context.allowances.open(m_retryKey, m_allowance);
    m_readsResponse = response.status == 200 && codingOf(response) == Coding::Identity;
    Filter::onResponse(std::move(response));
}

void ActionFilter::onResponseData(std::string_view bytes)
{
    if (m_readsResponse)
        m_examiner->readResponse(bytes);
    Filter::onResponseData(bytes);
}

Json ActionFilter::resultOf(const Outcome& outcome) const
{
    Json result = Json::object();
    if (!m_allowance.approval.empty())
        result["approval"] = m_allowance.approval;
    if (!m_finding.refusal.empty() || outcome.result == Outcome::Result::Refused) {
        result["violation"] = "egress";
        result["output"] = validUtf8(m_finding.refusal.empty() ? outcome.why : m_finding.refusal);
        return result;
    }
    if (outcome.latencyMs)
        result["params"]["latency_ms"] = *outcome.latencyMs;
    std::string failure = outcome.why;
    if (failure.empty() && m_readsResponse)
        failure = m_examiner->failure();
    result["failed"] = !failure.empty() || outcome.status >= 300;
    result["output"] = failure.empty() ? "the server answered " + std::to_string(outcome.status)
                                       : validUtf8(failure);
    return result;
}

void ActionFilter::onOver(const Outcome& outcome)
{
    dropHeld();
    m_context.allowances.settle(std::exchange(m_askingFor, {}), {});
    if (m_finding.actions.empty() || m_isPartOfSeries)
        return;
    passage().violationRecorded = true;
    const auto record = [&overseer = overseer(), finding = m_finding, process = passage().process,
                         result = resultOf(outcome)] { finding.record(overseer, process, result); };
    // A first try without credentials counts only if no second follows.
    if (outcome.status == 401 && !m_hasCredentials && !m_allowance.approval.empty())
        m_context.allowances.unlessUsed(m_retryKey, record);
    else
        record();
}

} // namespace cordon
