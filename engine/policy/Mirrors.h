#pragma once

// Each follow function reads where a tool of the user's gets its packages, allows that in the
// preset, and sets the guest's tool to the same. Only addresses are copied, never a credential.

#include "engine/policy/HostSettings.h"
#include "engine/policy/Layer.h"

namespace cordon {

/// Allows the mirror, even at a private address, and returns its URL for the guest. Empty for one
/// that a guest cannot use, with a warning unless it is simply not on the web.
std::string addMirror(Layer& preset, const std::string& url);

/// The URL that npm uses when nothing says otherwise.
[[nodiscard]] std::string defaultNpmRegistry();

void followNpm(const HostSettings& host, Layer& preset);
void followPip(const HostSettings& host, Layer& preset);
void followGo(const HostSettings& host, Layer& preset);
void followUv(const HostSettings& host, Layer& preset);
void followCargo(const HostSettings& host, Layer& preset);
/// Unless `all`, only the archives of Debian itself, from which the guest installs.
void followApt(const HostSettings& host, Layer& preset, bool all);

/// The parts between blanks and line ends.
[[nodiscard]] std::vector<std::string> wordsIn(std::string text);

} // namespace cordon
