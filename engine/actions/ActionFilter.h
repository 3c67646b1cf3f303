#pragma once

#include "engine/actions/Allowances.h"
#include "engine/actions/Examiner.h"
#include "engine/http/Coding.h"
#include "engine/inspect/Inspector.h"

namespace cordon {

/// What a sandbox's action filters share. It outlives them.
struct ActionContext {
    Loop& loop;
    Overseer& overseer;
    const Traffic& traffic;
    Allowances allowances{loop};
    std::size_t heldBytes = 0;
};

/// Holds a request for as long as its examiner needs, then asks about what that finds, and records
/// the result.
class ActionFilter final : public PassageFilter {
public:
    ActionFilter(ActionContext& context, PassagePtr passage, std::unique_ptr<Examiner> examiner);

    void onRequest(Request request) override;
    void onRequestData(std::string_view bytes) override;
    void onRequestEnd(Headers trailers) override;
    void onResponse(Response response) override;
    void onResponseData(std::string_view bytes) override;
    void onOver(const Outcome& outcome) override;

private:
    enum class State { Examining, Deciding, Passing, Discarding };

    void onDenied(const std::string& refusal) override;

    void examine(std::string_view bytes);
    void proceed();
    void stopHolding();
    void conclude(Examiner::Body body);
    void decide();
    [[nodiscard]] bool isCovered();
    void ask();
    void sendHeld();
    void pass();
    void answerRefusal();
    void dropHeld();
    [[nodiscard]] std::string keyOf(const std::string& name) const;
    [[nodiscard]] Json resultOf(const Outcome& outcome) const;

    ActionContext& m_context;
    std::unique_ptr<Examiner> m_examiner;
    State m_state = State::Examining;
    Examiner::Need m_need = Examiner::Need::Hold;
    std::optional<Timer> m_stall;

    std::optional<Request> m_head;
    std::string m_held;
    std::optional<Headers> m_end;
    std::optional<Inflater> m_inflater;
    bool m_unreadable = false;
    std::uint64_t m_sentBytes = 0;

    /// For the prompt: the head's lines, and the body's start and size.
    std::string m_shownHead;
    std::string m_start;
    std::optional<std::uint64_t> m_length;
    std::uint64_t m_examinedBytes = 0;
    bool m_hasCredentials = false;

    Finding m_finding;
    std::string m_retryKey;
    /// The key for which others wait on this one's prompt.
    std::string m_askingFor;
    Allowances::Allowance m_allowance;
    bool m_isPartOfSeries = false;
    bool m_readsResponse = false;
};

} // namespace cordon
