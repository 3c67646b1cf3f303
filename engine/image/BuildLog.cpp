#include "engine/image/BuildLog.h"

#include <array>
#include <string_view>

namespace cordon {
namespace {

constexpr std::string_view stepPrefix = "step: ";
constexpr int packagesPerSentence = 50;

struct Marker {
    std::string_view prefix;
    const char* words;
};

constexpr std::array stages{
    Marker{"I: downloading packages", "Downloading the base system"},
    Marker{"I: installing essential", "Installing the base system"},
    Marker{"I: installing remaining", "Installing git, Python, Node and the compilers"},
    Marker{"I: running --customize-hook", "Downloading the kernel"},
};

constexpr std::array tallies{
    Marker{"Get:", "Downloaded"},
    Marker{"Unpacking ", "Unpacked"},
    Marker{"Setting up ", "Set up"},
};

} // namespace

std::optional<std::string> BuildLog::read(const std::string& line)
{
    if (line.starts_with(stepPrefix))
        return line.substr(stepPrefix.size());
    for (const auto& [prefix, sentence] : stages) {
        if (line.starts_with(prefix))
            return sentence;
    }
    for (const auto& [prefix, verb] : tallies) {
        if (line.starts_with(prefix) && ++m_counts[verb] % packagesPerSentence == 0)
            return std::string{verb} + ' ' + std::to_string(m_counts[verb]) + " packages so far";
    }
    return std::nullopt;
}

} // namespace cordon
