#pragma once

// The built-in sensitive actions, which are data in resources/actions/. Pure.

#include "engine/actions/PathShape.h"
#include "engine/policy/Traffic.h"

namespace cordon {

/// How the requests that make up one action, such as an image's layers, share an approval. A key
/// holds on one host.
struct Series {
    /// An approval that opened this key covers the request.
    std::string needs;
    /// What this request's approval opens.
    std::vector<std::string> opens;
    /// The request only tells what later ones that need this key will be for.
    std::string announces;
    /// It uses up what it needs.
    bool last = false;
};

struct Recognition {
    enum class Kind {
        Ordinary,
        /// It changes nothing, whatever its method.
        Read,
        Sensitive,
    };

    Kind kind = Kind::Ordinary;
    /// "github.merge".
    std::string action;
    /// What follows "wants to".
    std::string summary;
    /// If not empty, the body says what it really is: "graphql", "push", "lfs" or "cargo".
    std::string body;
    /// For git's own requests: "acme/shop".
    std::string repository;
    Series series;
    /// Facts that would make it something else, such as "npm".
    std::vector<std::string> unknown;
};

/// `facts` are what the headers and the body have shown. Besides HTTP's methods, the line may have
/// WEBSOCKET, or MUTATION with a GraphQL field as its path.
[[nodiscard]] Recognition recognise(const Traffic& traffic, const RequestLine& line,
                                    const Words& facts = {});

/// Whether there are actions for this host in particular.
[[nodiscard]] bool hasOwnCatalogue(const Traffic& traffic, const Endpoint& endpoint);

/// The names of all built-in actions, sorted.
[[nodiscard]] std::vector<std::string> builtInActions();

} // namespace cordon
