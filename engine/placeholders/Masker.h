#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace cordon {

/// Bytes that the guest must not see, and what it sees instead.
struct Mask {
    std::string hidden;
    std::string shown;
};
using MaskList = std::vector<Mask>;

/// For the value as it is, and as JSON, HTML, a URL and base64 commonly spell it.
[[nodiscard]] MaskList masksFor(const std::string& value, const std::string& placeholder);

/// Masks a stream, wherever its pieces are cut. It keeps back only an end that could be the start
/// of something hidden, so a line that is whole passes at once.
class Masker {
public:
    explicit Masker(std::shared_ptr<const MaskList> masks) : m_masks{std::move(masks)} {}

    /// What can be passed on now: `bytes` itself, or a view that is good until the next call.
    [[nodiscard]] std::string_view take(std::string_view bytes, bool isLast = false);
    /// For a text that is no part of the stream.
    [[nodiscard]] std::string masked(std::string_view whole) const;

    [[nodiscard]] std::size_t count() const { return *m_count; }

private:
    [[nodiscard]] std::size_t undecidedFrom(std::string_view text, std::size_t from) const;

    std::shared_ptr<const MaskList> m_masks;
    /// Shared with copies, which mask other parts of the same reply.
    std::shared_ptr<std::size_t> m_count = std::make_shared<std::size_t>();
    std::string m_kept;
    std::string m_input;
    std::string m_output;
};

} // namespace cordon
