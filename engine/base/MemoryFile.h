#pragma once

#include "engine/base/Error.h"
#include "engine/base/Files.h"
#include <sys/mman.h>
#include <unistd.h>

namespace cordon {

/// Ready to be read from its start.
[[nodiscard]] inline Fd memoryFile(std::string_view content = {})
{
    Fd file{checked(memfd_create("cordon", MFD_CLOEXEC), "create a memory file")};
    writeAll(file.get(), content);
    lseek(file.get(), 0, SEEK_SET);
    return file;
}

} // namespace cordon
