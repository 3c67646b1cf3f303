#pragma once

#include "engine/http/Coding.h"
#include "engine/placeholders/FrameMasker.h"

#include <functional>

namespace cordon {

/// Masks one response. Each call throws Protocol for what it could not read, and so not mask.
class ReplyMasker {
public:
    using Sink = std::function<void(std::string_view)>;

    explicit ReplyMasker(Masker masker) : m_masker{std::move(masker)} {}

    /// Asks for a reply that can be masked: whole, and not compressed.
    static void prepare(Request& request);

    void maskHead(Response& response);
    void maskData(std::string_view bytes, const Sink& sink);
    void maskEnd(Headers& trailers, const Sink& sink);

    [[nodiscard]] std::size_t count() const { return m_masker.count(); }

private:
    void mask(Headers& headers) const;

    Masker m_masker;
    std::optional<FrameMasker> m_frames;
    std::optional<Inflater> m_inflater;
};

} // namespace cordon
