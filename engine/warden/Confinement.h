#pragma once

#include "engine/base/Files.h"

#include <vector>

namespace cordon {

struct FolderAccess {
    Path folder;
    bool writable = false;
};

/// Confines this single-threaded process for good. Landlock leaves it these folders. Seccomp leaves
/// it no way to make a socket, start a program or touch another process. Throws if either is
/// missing: there is no unconfined warden.
void confine(const std::vector<FolderAccess>& folders);

} // namespace cordon
