#pragma once

#include "engine/base/Fd.h"
#include "engine/runtime/Handles.h"

namespace cordon {

/// Copies bytes, without reading them, between a non-blocking stream and the socket that it
/// returns, on a thread of its own, until either ends.
[[nodiscard]] Fd pumpStream(std::shared_ptr<virConnect> connection, virt::Stream stream);

} // namespace cordon
