#pragma once

#include "engine/scan/Review.h"

namespace cordon {

/// A quick look at a request's target and headers: false if the two below would find nothing.
[[nodiscard]] bool isSuspect(const Request& request, const Shapes& shapes);

/// Masks every match in a path or a command line, for the log and for prompts.
void hideMatches(std::string& text, const Shapes& shapes);

/// Each has `review` consider what it finds, and redacts in place.
void scanTarget(std::string& target, const Shapes& shapes, Review& review);
void scanHeaders(Headers& headers, const Shapes& shapes,
                 const std::vector<std::string>& placeholders, Review& review);

} // namespace cordon
