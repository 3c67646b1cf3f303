#pragma once

// Messages as HTTP/2 has them: a list of fields, of which the first begin with a colon.

#include "engine/http/Message.h"

namespace cordon {

/// For fields that nghttp2 has checked. `ends` says that no body follows. Each throws Protocol.
[[nodiscard]] Request requestFrom(Headers fields, bool ends);
[[nodiscard]] Response responseFrom(Headers fields, bool ends);

[[nodiscard]] Headers fieldsOf(Request request);
[[nodiscard]] Headers fieldsOf(Response response);

} // namespace cordon
