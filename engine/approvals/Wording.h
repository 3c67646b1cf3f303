#pragma once

#include "engine/approvals/Approvals.h"

namespace cordon {

/// For an agent whose request was not approved: why, as a clause, and what to do, as a sentence.
struct RefusalWords {
    std::string why;
    std::string advice;
};

[[nodiscard]] RefusalWords wordsFor(const Answer& answer);

/// What follows "wants to", in plain text, with or without a summary.
[[nodiscard]] std::string deedOf(const PendingApproval& approval);

/// What a yes would destroy: "rewrites", "deletes" or "may_rewrite", or empty. It is read from
/// Cordon's own words in a summary, so the guest's names can neither raise nor hide it.
[[nodiscard]] std::string_view dangerOf(std::string_view summary);

} // namespace cordon
