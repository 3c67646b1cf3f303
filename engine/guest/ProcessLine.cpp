#include "engine/guest/ProcessLine.h"

#include "engine/base/Files.h"
#include "engine/base/Text.h"

#include <fcntl.h>

namespace cordon::guest {

std::string processLine(int pid)
{
    constexpr std::size_t maxBytes = 300;
    std::string line(maxBytes, '\0');
    const Fd file = openFile("/proc/" + std::to_string(pid) + "/cmdline", O_RDONLY);
    const ssize_t count = read(file.get(), line.data(), line.size());
    line.resize(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    return validUtf8(join(split(line, '\0'), " "));
}

} // namespace cordon::guest
