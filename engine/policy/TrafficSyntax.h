#pragma once

// The values of the keys about traffic. Each function throws InvalidInput, and one that may be
// given a credential by mistake never repeats its input.

#include "engine/policy/Traffic.h"

namespace cordon {

/// Letters, digits, "_", "-" and ".".
[[nodiscard]] std::string checkedWord(const std::string& text);
/// One short line, with nothing invisible in it.
[[nodiscard]] std::string checkedPhrase(const std::string& text);
[[nodiscard]] std::string checkedSecretName(const std::string& name);
/// In lower case, since it becomes part of a host's name.
[[nodiscard]] std::string normalServerName(const std::string& name);
[[nodiscard]] std::string normalActionPattern(const std::string& pattern);
[[nodiscard]] std::string normalToolPattern(const std::string& pattern);
[[nodiscard]] std::string normalMethod(const std::string& method);
/// As in RequestPattern::parts.
[[nodiscard]] std::vector<std::string> parsePathPattern(const std::string& path);

[[nodiscard]] ScanAction parseScanAction(const std::string& name);
void checkRegex(const std::string& regex);

[[nodiscard]] Proxy parseProxy(const std::string& url);
[[nodiscard]] std::string normalWebUrl(const std::string& url);
[[nodiscard]] Endpoint parseListener(const std::string& text);

} // namespace cordon
