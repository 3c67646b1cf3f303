#include "engine/inspect/Inspector.h"

#include "engine/base/Text.h"

#include <utility>

namespace cordon {

void PassageFilter::askUser(Question question, Callback onApproved)
{
    for (const Passage::Doubt& doubt : std::exchange(m_passage->doubts, {}))
        question.reason += (question.reason.empty() ? "" : "; ") + doubt.reason;
    question.process = m_passage->process;
    question.host = m_passage->line.endpoint;
    hold(Wait::ForUser);
    m_question =
        m_overseer.ask(std::move(question),
                       later([this, onApproved = std::move(onApproved)](const Consent& consent) {
                           m_passage->approval = consent.approval;
                           if (consent.approved)
                               resumeAfter(onApproved);
                           else
                               onDenied(consent.refusal);
                       }));
}

std::string emphasised(std::string_view name)
{
    constexpr std::size_t maxNameBytes = 200;
    std::string shown = "**";
    // So that a name cannot end its own emphasis, and pass for Cordon's words.
    for (const char letter : printable(shortened(name, maxNameBytes)))
        shown += letter == '*' ? "∗" : std::string{letter};
    return shown + "**";
}

} // namespace cordon
