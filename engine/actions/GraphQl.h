#pragma once

#include "engine/base/JsonFwd.h"

#include <optional>
#include <string>
#include <vector>

namespace cordon {

/// The names of the mutations that something would run: none for a query. Empty if Cordon cannot be
/// sure how a server reads it.
using Mutations = std::optional<std::vector<std::string>>;

/// Without an `operation`, all of the document's count.
[[nodiscard]] Mutations mutationsInDocument(std::string_view document,
                                            const std::string& operation);
/// For one request or a batch.
[[nodiscard]] Mutations mutationsInJson(std::string_view body);
/// For a URL's query.
[[nodiscard]] Mutations mutationsInQuery(std::string_view query);

/// Empty if it is no JSON, is deep, or has a key twice in one object, in any letter case.
[[nodiscard]] std::optional<Json> unambiguousJson(std::string_view text);

} // namespace cordon
