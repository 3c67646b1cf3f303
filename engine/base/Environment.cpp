// Apart from Paths.cpp, whose account look-ups the static guest agent must not link.

#include "engine/base/Paths.h"

#include <cstdlib>

namespace cordon {

std::string environmentValue(const char* name)
{
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

} // namespace cordon
