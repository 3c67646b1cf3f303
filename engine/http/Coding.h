#pragma once

// A body's Content-Encoding.

#include "engine/http/Message.h"

#include <functional>
#include <memory>

struct z_stream_s;

namespace cordon {

enum class Coding { Identity, Gzip, Deflate, Other };

/// Other also for several at once.
[[nodiscard]] Coding codingOf(const Message& message);

/// Leaves in Accept-Encoding only what an Inflater reads.
void acceptOnlyInflatable(Request& request);

/// Expands gzip, or deflate with or without its zlib wrapper, as it arrives.
class Inflater {
public:
    /// Past this many bytes, a body may be at most `maxRatio` times its compressed size.
    static constexpr std::uint64_t freeBytes = 8 << 20;
    static constexpr std::uint64_t maxRatio = 100;

    Inflater();
    ~Inflater();

    /// Gives `sink` all that the bytes so far expand to, in pieces. Throws Protocol if they are
    /// damaged or expand too far.
    void take(std::string_view bytes, const std::function<void(std::string_view)>& sink);

private:
    std::unique_ptr<z_stream_s> m_stream;
    std::uint64_t m_inBytes = 0;
    std::uint64_t m_outBytes = 0;
    bool m_ended = false;
};

class Deflater {
public:
    /// `coding` is Gzip or Deflate.
    explicit Deflater(Coding coding);
    ~Deflater();

    /// The compressed bytes that are ready.
    [[nodiscard]] std::string take(std::string_view bytes, bool last);

private:
    std::unique_ptr<z_stream_s> m_stream;
};

} // namespace cordon
