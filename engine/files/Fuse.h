#pragma once

// FUSE messages as bytes. The guest writes requests, so nothing in one is believed.

#include "engine/base/Bytes.h"
#include "engine/files/Tree.h"

#include <linux/fuse.h>

namespace cordon {

/// Reads a request from the front. What no kernel would send throws Error{Protocol}.
class FuseRequest {
public:
    explicit FuseRequest(std::string_view message)
        : m_rest{message}, m_header{take<fuse_in_header>()}
    {
    }

    [[nodiscard]] const fuse_in_header& header() const { return m_header; }

    template <typename Struct>
    Struct take()
    {
        Struct value{};
        takeBytes(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
        return value;
    }
    std::string_view takeBytes(std::size_t count);
    std::string takeText();
    /// One component of a path.
    std::string takeName();

private:
    std::string_view m_rest;
    fuse_in_header m_header;
};

/// A reply; or, with no request number, a notification whose code takes the error's place.
[[nodiscard]] std::string fuseMessage(std::uint64_t request, int error, std::string_view body = {});

/// As the guest sees a file: owned by the agent.
[[nodiscard]] fuse_attr attributesOf(const Stat& status);

} // namespace cordon
