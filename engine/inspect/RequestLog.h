#pragma once

#include "engine/inspect/Inspector.h"

namespace cordon {

/// Records one `http.request` for each request, when it is over. It comes last, so that it has
/// every filter's notes. It records no query, header or body.
[[nodiscard]] std::unique_ptr<Inspector> makeRequestLog(Overseer& overseer);

} // namespace cordon
