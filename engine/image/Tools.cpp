#include "engine/image/Tools.h"

#include "engine/base/Paths.h"

namespace cordon {

std::vector<std::string> tiedToCaller(std::vector<std::string> command)
{
    command.insert(command.begin(), {requireProgram("setpriv", "util-linux"), "--pdeathsig=KILL"});
    return command;
}

std::vector<std::string> inherited(const std::vector<std::string>& names)
{
    std::vector<std::string> entries;
    for (const std::string& name : names) {
        if (const std::string value = environmentValue(name.c_str()); !value.empty())
            entries.push_back(name + '=' + value);
    }
    return entries;
}

} // namespace cordon
