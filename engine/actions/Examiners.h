#pragma once

#include "engine/actions/Examiner.h"
#include "engine/actions/PushReview.h"

namespace cordon {

/// The request's own line, and then one for each other thing that a server could take it for: an
/// overridden method, a WebSocket, or WebDAV's destination. Throws InvalidInput.
[[nodiscard]] std::vector<RequestLine> linesOf(const Request& request, const RequestLine& line);

/// For a request that its path describes, perhaps with help from its body. `found` is for its own
/// line. Null if it cannot be sensitive and is no known read.
[[nodiscard]] std::unique_ptr<Examiner> examineByPath(const Traffic& traffic,
                                                      const Request& request,
                                                      std::vector<RequestLine> lines,
                                                      const Recognition& found);

/// Each of these starts from `byPath`, and replaces its guess with what the body says.
[[nodiscard]] std::unique_ptr<Examiner> examineGraphQl(const Traffic& traffic,
                                                       const Request& request,
                                                       const RequestLine& line, Finding byPath);
[[nodiscard]] std::unique_ptr<Examiner> examineLfs(const Traffic& traffic, const RequestLine& line,
                                                   Finding byPath);
[[nodiscard]] std::unique_ptr<Examiner>
examinePush(const PushEvidence& evidence, const RequestLine& line, std::string repository,
            std::optional<std::vector<std::string>> serverTips, Finding byPath);

} // namespace cordon
