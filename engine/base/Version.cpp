#include "engine/base/Version.h"

namespace cordon {

std::string version()
{
    return CORDON_VERSION;
}

} // namespace cordon
