#pragma once

#include "engine/policy/Endpoint.h"

#include <optional>

namespace cordon {

/// One of git's three services, on one repository, over SSH. No part of it can be taken for an
/// option, or mean anything to the server's shell.
struct GitRequest {
    Endpoint endpoint;
    /// Empty for the user's own name.
    std::string user;
    /// "git-upload-pack", "git-receive-pack" or "git-upload-archive".
    std::string service;
    /// As git wrote it.
    std::string path;
    bool protocolTwo = false;

    /// From the payload of GitSsh::Request. Empty for anything but what git asks of ssh.
    [[nodiscard]] static std::optional<GitRequest> parse(std::string_view request);

    [[nodiscard]] bool pushes() const { return service == "git-receive-pack"; }
    /// As in Remote: "acme/shop".
    [[nodiscard]] std::string repository() const;
    /// "github.com/acme/shop", with any port but 22.
    [[nodiscard]] std::string place() const;
};

/// A host as an SSH user knows it: with its port only if that is not 22.
[[nodiscard]] std::string sshName(const Endpoint& endpoint);

} // namespace cordon
