#pragma once

#include "engine/actions/Action.h"
#include "engine/actions/Catalogue.h"

namespace cordon {

/// What a request turned out to be. With no action and no refusal, it is none of this concern.
struct Finding {
    /// One prompt covers them all, and each gets an event.
    std::vector<Action> actions;
    /// Words for the agent, if it is refused with no prompt.
    std::string refusal;
    /// The policy lets the actions pass unasked.
    bool allowed = false;
    bool onlyReads = false;
    Series series;
    /// What makes another request the same one, where that is not its bytes.
    std::string identity;

    /// Unless it has one with the same words.
    void add(Action action);
    /// Refuses it if the policy never allows one of the actions.
    void applyDenials(const Traffic& traffic);
    [[nodiscard]] Question question() const;
    /// One event for each action. `result` has the members that they share.
    void record(Overseer& overseer, const std::string& process, const Json& result) const;
};

/// What the request is, by any of the `lines` that a server could take it for: the built-in actions
/// that need no reading of the body, and the user's own.
[[nodiscard]] Finding findingFor(const Traffic& traffic, const std::vector<RequestLine>& lines,
                                 const Words& facts = {});
[[nodiscard]] Action actionFor(const Recognition& recognition, const RequestLine& line);

/// The start of a body, as inert lines. `length` is its whole size, if that is known.
[[nodiscard]] std::string shownBody(std::string_view start, std::optional<std::uint64_t> length);
constexpr std::size_t maxShownBodyBytes = 32 << 10;

} // namespace cordon
