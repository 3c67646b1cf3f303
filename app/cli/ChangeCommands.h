#pragma once

#include "engine/base/JsonFwd.h"

namespace cordon::cli {

/// Given the result of changes.list, says what is pending and how to apply or discard it. False if
/// nothing is.
bool sayPending(const Json& summary);

} // namespace cordon::cli
