#pragma once

#include "engine/base/Error.h"
#include "engine/base/Files.h"
#include "engine/base/Json.h"

namespace cordon {

/// What `read` makes of a stored object. If it throws, the file is damaged.
template <typename Read>
auto readStored(const Path& file, int version, const Read& read)
{
    const Json stored = readStoredJson(file, version);
    try {
        return read(stored);
    } catch (const std::exception&) {
        throw Error{ErrorCode::Storage, file.string() + " is damaged"};
    }
}

} // namespace cordon
