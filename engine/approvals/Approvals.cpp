#include "engine/approvals/Approvals.h"

#include "engine/approvals/ApprovalEvents.h"
#include "engine/audit/AuditLog.h"
#include "engine/audit/Store.h"
#include "engine/base/Text.h"
#include "engine/crypto/Fields.h"
#include "engine/crypto/Sha256.h"

#include <algorithm>
#include <deque>

namespace cordon {
namespace {

constexpr Duration extension = std::chrono::minutes{1};
/// How many ended requests can still say what became of them. The log has the rest.
constexpr std::size_t maxRemembered = 1024;

using OnAnswer = std::function<void(const Answer&)>;
using OnRecorded = std::function<void(const PendingApproval&)>;

struct Prompt {
    explicit Prompt(Loop& loop) : deadline{loop} {}

    PendingApproval shown;
    std::string mergeKey;
    std::vector<OnAnswer> askers;
    Timer deadline;
    /// Set once it is answered. It then takes no more askers, and waits for the log.
    std::optional<Answer> answer;
    std::optional<Grant> grant;
    /// Why a grant that still waits for the log must not be used.
    std::optional<std::string> withdrawn;
};
using PromptPtr = std::shared_ptr<Prompt>;

// The process is left out: it is the guest's word, and many processes reach for one host at once.
std::string mergeKeyOf(const ApprovalRequest& request)
{
    std::string scopes;
    for (const Scope scope : request.scopes)
        scopes += nameOf(scope);
    return sha256(packFields({request.subject.id, request.action, request.resourceType,
                              request.resourceName, request.detail, request.summary, scopes}));
}

std::string asReason(std::string_view text)
{
    return validUtf8(shortened(text, Approvals::maxReasonBytes));
}

/// As it is shown and logged, so that its hash can be recomputed from the log.
ApprovalRequest normalized(ApprovalRequest request)
{
    request.resourceName = validUtf8(request.resourceName);
    request.detail = validUtf8(request.detail);
    request.summary = validUtf8(request.summary);
    request.reason = asReason(request.reason);
    request.process = asReason(request.process);
    request.timeout = std::clamp(request.timeout, Duration::zero(), Approvals::maxLifetime);
    if (std::ranges::count(request.scopes, Scope::Once) == 0)
        request.scopes.insert(request.scopes.begin(), Scope::Once);
    return request;
}

std::string fateOf(const Answer& answer)
{
    const std::string start = "request " + answer.id;
    if (answer.status == ApprovalStatus::Expired)
        return start + " expired at " + formatTime(answer.time) + ": " + answer.reason;
    return start + " was already " + std::string{nameOf(answer.status)} + " by " + answer.by
           + " at " + formatTime(answer.time);
}

void requireFit(const Reply& reply, const PendingApproval& approval)
{
    if (reply.requestHash && asciiLower(*reply.requestHash) != approval.requestHash) {
        throw Error{ErrorCode::Conflict,
                    "that answer is for another request; " + approval.id + " still waits"};
    }
    if (reply.approve && std::ranges::count(approval.request.scopes, reply.scope) == 0) {
        throw Error{ErrorCode::InvalidInput, "request " + approval.id + " does not offer the scope "
                                                 + std::string{nameOf(reply.scope)}
                                                 + "; it still waits"};
    }
    if (reply.reason.size() > Approvals::maxReasonBytes) {
        throw Error{ErrorCode::InvalidInput,
                    "a reason may have at most " + std::to_string(Approvals::maxReasonBytes)
                        + " bytes; request " + approval.id + " still waits"};
    }
}

} // namespace

class Approvals::State {
public:
    State(Loop& loop, AuditLog& log, const Paths& paths, Clock clock)
        : m_loop{loop}, m_log{log}, m_key{loadAuditKey(paths)}, m_clock{std::move(clock)}
    {
    }

    ~State()
    {
        for (const PromptPtr& prompt : m_open) {
            if (!prompt->answer)
                m_log.append(
                    endEvent(prompt->shown, expiry(*prompt, "the engine stopped"), nullptr));
        }
    }

    void ask(ApprovalRequest request, OnAnswer onAnswer)
    {
        const std::string key = mergeKeyOf(request);
        PromptPtr prompt = request.summary.empty() ? joinable(key) : nullptr;
        if (const std::string reason = overLimit(request, prompt.get()); !reason.empty()) {
            const Answer refusal{.reason = reason, .traceId = newTraceId(), .time = m_clock()};
            m_loop.post(m_lifetime.guard([refusal, tell = std::move(onAnswer)] { tell(refusal); }));
            return;
        }
        const bool isNew = !prompt;
        if (isNew)
            prompt = open(normalized(std::move(request)), key);
        prompt->askers.push_back(std::move(onAnswer));
        prompt->shown.waiting = prompt->askers.size();
        notify(*prompt, isNew);
    }

    void withdraw(const std::string& sandboxId, const std::string& why, const Picker& only)
    {
        for (const PromptPtr& prompt : m_open) {
            if (prompt->shown.sandboxId != sandboxId || (only && !only(prompt->shown)))
                continue;
            prompt->withdrawn = why;
            if (!prompt->answer)
                record(prompt, expiry(*prompt, why));
        }
        for (const PromptPtr& prompt : takeSetAside(sandboxId, only)) {
            m_loop.post(m_lifetime.guard([this, prompt, answer = expiry(*prompt, why)] {
                prompt->shown.setAside = false;
                notify(*prompt, false);
                for (const OnAnswer& asker : std::exchange(prompt->askers, {}))
                    asker(answer);
            }));
        }
    }

    [[nodiscard]] bool hasSetAside(const std::string& sandboxId) const
    {
        return std::ranges::any_of(m_setAside, [&](const PromptPtr& prompt) {
            return prompt->shown.sandboxId == sandboxId;
        });
    }

    void askAgain(const std::string& sandboxId)
    {
        for (const PromptPtr& old : takeSetAside(sandboxId, {})) {
            const PromptPtr prompt = open(std::move(old->shown.request), old->mergeKey);
            prompt->askers = std::exchange(old->askers, {});
            prompt->shown.waiting = prompt->askers.size();
            notify(*prompt, true);
        }
    }

    [[nodiscard]] std::vector<PendingApproval> pending() const
    {
        std::vector<PendingApproval> waiting;
        for (const PromptPtr& prompt : m_open) {
            if (!prompt->answer)
                waiting.push_back(prompt->shown);
        }
        return waiting;
    }

    void answer(const Reply& reply, OnRecorded onRecorded)
    {
        const PromptPtr prompt = find(reply.id);
        try {
            requirePending(prompt, reply.id);
            requireFit(reply, prompt->shown);
        } catch (const Error& error) {
            const PendingApproval unknown{.id = asReason(reply.id)};
            m_log.append(refusalEvent(prompt ? prompt->shown : unknown, reply, error.what()));
            throw;
        }
        Answer given{.status = reply.approve ? ApprovalStatus::Approved : ApprovalStatus::Denied,
                     .scope = reply.approve ? reply.scope : Scope::Once,
                     .id = prompt->shown.id,
                     .by = reply.by.empty() ? m_user : reply.by,
                     .reason = reply.reason,
                     .traceId = prompt->shown.traceId,
                     .time = m_clock()};
        if (reply.approve)
            prompt->grant = signedGrant(prompt->shown, given);
        record(prompt, std::move(given), std::move(onRecorded));
    }

    PendingApproval extend(const std::string& id)
    {
        const PromptPtr prompt = find(id);
        requirePending(prompt, id);
        if (!prompt->shown.extendable) {
            throw Error{ErrorCode::Conflict,
                        "request " + prompt->shown.id + " cannot wait longer than five minutes"};
        }
        setDeadline(prompt, prompt->shown.expiresAt + extension);
        notify(*prompt, false);
        return prompt->shown;
    }

    [[nodiscard]] bool isHeldUp() const { return !m_log.writable(); }

    std::deque<std::function<void(const PendingApproval&, bool)>> listeners;
    std::function<bool(const std::string&)> setsAside = [](const std::string&) { return false; };

private:
    [[nodiscard]] std::vector<PromptPtr> takeSetAside(const std::string& sandboxId,
                                                      const Picker& only)
    {
        std::vector<PromptPtr> taken;
        std::erase_if(m_setAside, [&](const PromptPtr& prompt) {
            const bool takes =
                prompt->shown.sandboxId == sandboxId && (!only || only(prompt->shown));
            if (takes)
                taken.push_back(prompt);
            return takes;
        });
        return taken;
    }

    [[nodiscard]] PromptPtr joinable(const std::string& key) const
    {
        const auto found = std::ranges::find_if(m_open, [&](const PromptPtr& prompt) {
            return !prompt->answer && prompt->mergeKey == key
                   && m_clock() < prompt->shown.expiresAt;
        });
        return found == m_open.end() ? nullptr : *found;
    }

    [[nodiscard]] std::string overLimit(const ApprovalRequest& request, const Prompt* same) const
    {
        if (same != nullptr)
            return same->askers.size() < maxWaitingPerPrompt ? ""
                                                             : "too many identical requests wait";
        if (request.resourceName.size() > maxResourceBytes
            || request.summary.size() > maxResourceBytes || request.detail.size() > maxDetailBytes)
            return "the request is too large to show to the user";
        const auto prompts = std::ranges::count_if(m_open, [&](const PromptPtr& prompt) {
            return prompt->shown.sandboxId == request.subject.id;
        });
        if (static_cast<std::size_t>(prompts) < maxPromptsPerSandbox)
            return {};
        return std::to_string(prompts) + " requests of this sandbox already wait for an answer";
    }

    PromptPtr open(ApprovalRequest request, const std::string& key)
    {
        auto prompt = std::make_shared<Prompt>(m_loop);
        prompt->mergeKey = key;
        PendingApproval& shown = prompt->shown;
        do {
            shown.id = randomHex(4);
        } while (find(shown.id));
        shown.sandboxId = request.subject.id;
        shown.action = request.action;
        shown.resourceName = request.resourceName;
        shown.createdAt = m_clock();
        shown.requestHash = hashOfRequest(shown.id, request);
        shown.traceId = newTraceId();
        shown.request = std::move(request);
        setDeadline(prompt, shown.createdAt + shown.request.timeout);
        m_open.push_back(prompt);
        m_log.append(requestEvent(shown));
        return prompt;
    }

    // The timer ends a request even if the clock is set back. The clock, which requirePending()
    // reads, ends it even if the machine slept through the timer.
    void setDeadline(const PromptPtr& prompt, TimePoint wanted)
    {
        PendingApproval& shown = prompt->shown;
        const TimePoint latest = shown.createdAt + maxLifetime;
        shown.expiresAt = std::min(wanted, latest);
        shown.extendable = shown.expiresAt < latest;
        prompt->deadline.start(std::min(shown.expiresAt - m_clock(), maxLifetime),
                               [this, weak = std::weak_ptr{prompt}] { timeOut(weak.lock()); });
    }

    void timeOut(const PromptPtr& prompt)
    {
        prompt->shown.setAside = setsAside(prompt->shown.sandboxId);
        const std::string resume = "`cordon resume " + prompt->shown.request.subject.name + '`';
        record(prompt, expiry(*prompt, prompt->shown.setAside
                                           ? "nobody answered in time; " + resume + " asks again"
                                           : "nobody answered in time"));
    }

    [[nodiscard]] Answer expiry(const Prompt& prompt, const std::string& why) const
    {
        return {.status = ApprovalStatus::Expired,
                .id = prompt.shown.id,
                .reason = why,
                .traceId = prompt.shown.traceId,
                .time = m_clock()};
    }

    [[nodiscard]] PromptPtr find(const std::string& typed) const
    {
        const std::string id = asciiLower(trimmed(typed));
        for (const auto* prompts : {&m_open, &m_ended}) {
            for (const PromptPtr& prompt : *prompts) {
                if (prompt->shown.id == id)
                    return prompt;
            }
        }
        return nullptr;
    }

    void requirePending(const PromptPtr& prompt, const std::string& id)
    {
        if (!prompt) {
            throw Error{ErrorCode::NotFound, "no waiting request has the id \""
                                                 + printable(asReason(id))
                                                 + "\"; `cordon approvals` lists those that wait"};
        }
        if (!prompt->answer && m_clock() >= prompt->shown.expiresAt)
            timeOut(prompt);
        if (prompt->answer)
            throw Error{ErrorCode::Conflict, fateOf(*prompt->answer)};
    }

    [[nodiscard]] Grant signedGrant(const PendingApproval& approval, const Answer& yes) const
    {
        Grant grant{approval.requestHash, yes.scope, yes.by, yes.time,
                    approval.createdAt + maxLifetime};
        grant.signature = m_key.sign(grant.message());
        return grant;
    }

    void record(const PromptPtr& prompt, Answer ending, OnRecorded onRecorded = {})
    {
        prompt->deadline.cancel();
        prompt->answer = std::move(ending);
        prompt->shown.extendable = false;
        const Grant* grant = prompt->grant ? &*prompt->grant : nullptr;
        m_log.append(endEvent(prompt->shown, *prompt->answer, grant),
                     m_lifetime.guard([this, weak = std::weak_ptr{prompt},
                                       done = std::move(onRecorded)] { use(weak.lock(), done); }));
    }

    /// The answer is durable. A yes is checked now, since the log may have kept it waiting.
    void use(const PromptPtr& prompt, const OnRecorded& onRecorded)
    {
        const std::optional<Grant> grant = std::exchange(prompt->grant, std::nullopt);
        const std::string hash = hashOfRequest(prompt->shown.id, prompt->shown.request);
        if (grant && (prompt->withdrawn || !grant->allows(hash, m_key.publicKey(), m_clock()))) {
            const std::string why = prompt->withdrawn.value_or("its approval was no longer valid");
            record(prompt, expiry(*prompt, why), onRecorded);
            return;
        }
        std::erase(m_open, prompt);
        m_ended.push_back(prompt);
        if (m_ended.size() > maxRemembered)
            m_ended.pop_front();
        prompt->shown.outcome = prompt->answer->status;
        prompt->shown.setAside = prompt->shown.setAside && !prompt->withdrawn;
        if (prompt->shown.setAside)
            m_setAside.push_back(prompt);
        notify(*prompt, false);
        if (prompt->shown.setAside)
            return;
        for (const OnAnswer& asker : std::exchange(prompt->askers, {}))
            asker(*prompt->answer);
        if (onRecorded)
            onRecorded(prompt->shown);
        std::string{}.swap(prompt->shown.request.detail);
    }

    void notify(const Prompt& prompt, bool isNew) const
    {
        for (const auto& listener : listeners)
            listener(prompt.shown, isNew);
    }

    Loop& m_loop;
    AuditLog& m_log;
    SigningKey m_key;
    Clock m_clock;
    std::string m_user = currentUserName();
    std::deque<PromptPtr> m_open; // Oldest first, until their answer is durable.
    std::deque<PromptPtr> m_ended;
    std::deque<PromptPtr> m_setAside;
    Lifetime m_lifetime;
};

Approvals::Approvals(Loop& loop, AuditLog& log, const Paths& paths, Clock clock)
    : m_state{std::make_unique<State>(loop, log, paths, std::move(clock))}
{
}

Approvals::~Approvals() = default;

void Approvals::ask(ApprovalRequest request, OnAnswer onAnswer)
{
    m_state->ask(std::move(request), std::move(onAnswer));
}

void Approvals::withdraw(const std::string& sandboxId, const std::string& why, const Picker& only)
{
    m_state->withdraw(sandboxId, why, only);
}

void Approvals::setAsideFor(std::function<bool(const std::string&)> picks)
{
    m_state->setsAside = std::move(picks);
}

bool Approvals::hasSetAside(const std::string& sandboxId) const
{
    return m_state->hasSetAside(sandboxId);
}

void Approvals::askAgain(const std::string& sandboxId)
{
    m_state->askAgain(sandboxId);
}

bool Approvals::isHeldUp() const
{
    return m_state->isHeldUp();
}

std::vector<PendingApproval> Approvals::pending() const
{
    return m_state->pending();
}

void Approvals::onChanged(std::function<void(const PendingApproval&, bool isNew)> listener)
{
    m_state->listeners.push_back(std::move(listener));
}

void Approvals::answer(const Reply& reply, OnRecorded onRecorded)
{
    m_state->answer(reply, std::move(onRecorded));
}

PendingApproval Approvals::extend(const std::string& id)
{
    return m_state->extend(id);
}

} // namespace cordon
