#include "engine/warden/WriteBudget.h"

#include "engine/base/Error.h"

#include <fcntl.h>
#include <sys/mman.h>

namespace cordon {

void createWriteBudget(const Path& file, std::uint64_t bytes)
{
    writeFile(file, {reinterpret_cast<const char*>(&bytes), sizeof bytes});
}

std::uint64_t* mapWriteBudget(const Path& file)
{
    void* mapped = mmap(nullptr, sizeof(std::uint64_t), PROT_READ | PROT_WRITE, MAP_SHARED,
                        openFile(file, O_RDWR).get(), 0);
    if (mapped == MAP_FAILED)
        throwSystemError("map " + file.string());
    return static_cast<std::uint64_t*>(mapped);
}

} // namespace cordon
