#pragma once

// Many servers let a header or a form name another method than the request's own.

#include "engine/http/Message.h"
#include "engine/policy/RequestLine.h"

namespace cordon {

/// `line`, and then the same with each method that the request's head names. Throws InvalidInput if
/// they are too many.
[[nodiscard]] std::vector<RequestLine> withOtherMethods(const Request& request,
                                                        const RequestLine& line);

/// Adds the first line with this method, unless that is there. Throws as above.
void addMethod(std::vector<RequestLine>& lines, std::string_view method);

constexpr std::size_t maxFieldBytes = 100;

/// That much of each of a field's values, in a query or in either kind of form.
[[nodiscard]] std::vector<std::string> fieldsNamed(std::string_view name, std::string_view form);

} // namespace cordon
