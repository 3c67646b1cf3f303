#include "engine/scan/Carrier.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/http/Coding.h"
#include "engine/http/FrameReader.h"
#include "engine/scan/Unescaped.h"

#include <algorithm>
#include <deque>
#include <utility>

namespace cordon {
namespace {

/// Of wrapping around content that is undecided.
constexpr std::size_t maxHeldBytes = 1 << 20;
constexpr std::size_t maxHeldPieces = 16 << 10;

/// The part of a stream that has not gone yet.
class Held {
public:
    void add(std::string_view bytes) { m_bytes += bytes; }
    [[nodiscard]] std::uint64_t begin() const { return m_at; }
    [[nodiscard]] std::uint64_t end() const { return m_at + m_bytes.size(); }
    [[nodiscard]] std::string_view bytes() const { return m_bytes; }

    /// Those bytes of `mask` that belong here, if it starts at `at`.
    void overwrite(std::uint64_t at, std::string_view mask)
    {
        const std::uint64_t from = std::max(at, begin());
        const std::uint64_t to = std::min(at + mask.size(), end());
        if (from < to)
            mask.copy(&m_bytes[from - m_at], to - from, from - at);
    }

    [[nodiscard]] std::string takeUpTo(std::uint64_t at)
    {
        const std::size_t size = at - std::exchange(m_at, at);
        std::string taken = std::exchange(m_bytes, m_bytes.substr(size));
        taken.resize(size);
        return taken;
    }

private:
    std::string m_bytes;
    std::uint64_t m_at = 0;
};

class PlainCarrier final : public Carrier {
public:
    PlainCarrier(const Request& request, const Shapes& shapes, Handlers handlers)
        : Carrier{request, shapes, std::move(handlers)}
    {
    }

    void take(std::string_view bytes, bool last) override
    {
        m_held.add(bytes);
        scan(bytes, last);
    }

    bool mask(const ScanFinding& finding) override
    {
        m_held.overwrite(finding.at, masked(finding.raw));
        return true;
    }

    std::string release() override { return m_held.takeUpTo(cleared()); }

private:
    Held m_held;
};

/// Sends the client's own bytes, each once all that it expands to is cleared. Only a gathered body
/// can be masked, since it must be compressed anew and then has another length.
class CompressedCarrier final : public Carrier {
public:
    CompressedCarrier(const Request& request, const Shapes& shapes, Handlers handlers,
                      bool gathered)
        : Carrier{request, shapes, std::move(handlers)}, m_coding{codingOf(request)},
          m_maskBytesLeft{gathered ? maxHeldBytes : 0}
    {
    }

    void take(std::string_view bytes, bool last) override
    {
        m_held.add(bytes);
        if (m_readable)
            inflate(bytes);
        if (last)
            scan({}, true);
        if (m_marks.empty() || m_marks.back().content != m_contentBytes)
            m_marks.push_back({.content = m_contentBytes});
        m_marks.back().compressed = m_held.end();
    }

    bool mask(const ScanFinding& finding) override
    {
        const std::size_t cost = finding.raw.size() + sizeof(Mask);
        if (cost > m_maskBytesLeft)
            return false;
        m_maskBytesLeft -= cost;
        m_masks.push_back({finding.at, masked(finding.raw)});
        return true;
    }

    std::string release() override
    {
        if (!m_masks.empty())
            return compressedAnew();
        std::uint64_t upTo = m_held.begin();
        for (; !m_marks.empty() && m_marks.front().content <= cleared(); m_marks.pop_front())
            upTo = m_marks.front().compressed;
        requireHttp(m_held.end() - upTo <= maxHeldBytes,
                    "too much compressed data had to wait for the scan");
        return m_held.takeUpTo(upTo);
    }

private:
    struct Mark {
        std::uint64_t compressed = 0, content = 0;
    };
    struct Mask {
        std::uint64_t at = 0;
        std::string bytes;
    };

    void inflate(std::string_view bytes)
    {
        bool scanning = false;
        try {
            m_inflater.take(bytes, [&](std::string_view content) {
                m_contentBytes += content.size();
                scanning = true;
                scan(content, false);
                scanning = false;
            });
        } catch (const Error& failure) {
            if (scanning)
                throw;
            m_readable = false;
            scan({}, true);
            cannotRead(failure.what());
        }
    }

    std::string compressedAnew()
    {
        requireHttp(m_readable, "it holds something to redact, in data that cannot all be read");
        std::ranges::sort(m_masks, {}, &Mask::at);
        std::string output;
        Deflater deflater{m_coding};
        Held content;
        Inflater{}.take(m_held.bytes(), [&](std::string_view piece) {
            content.add(piece);
            for (auto mask = m_masks.begin(); mask != m_masks.end() && mask->at < content.end();
                 ++mask)
                content.overwrite(mask->at, mask->bytes);
            while (!m_masks.empty() && m_masks[0].at + m_masks[0].bytes.size() <= content.end())
                m_masks.pop_front();
            output += deflater.take(content.takeUpTo(content.end()), false);
        });
        return output + deflater.take({}, true);
    }

    Coding m_coding;
    Inflater m_inflater;
    Held m_held;
    std::uint64_t m_contentBytes = 0;
    std::deque<Mark> m_marks;
    std::deque<Mask> m_masks;
    std::size_t m_maskBytesLeft;
    bool m_readable = true;
};

/// Scans each message of a WebSocket as a text of its own, and keeps the client's framing.
class FrameCarrier final : public Carrier {
public:
    FrameCarrier(const Request& request, const Shapes& shapes, Handlers handlers)
        : Carrier{request, shapes, std::move(handlers)}
    {
    }

    void take(std::string_view bytes, bool last) override
    {
        // Many small frames are scanned in one go.
        std::string unscanned;
        while (auto frame = m_reader.next(bytes)) {
            if (frame->isExtended)
                cannotRead("compressed WebSocket frames");
            if (frame->isControl()) {
                frame->head += frame->payload;
                m_pieces.push_back({std::move(*frame), m_content.end()});
                continue;
            }
            std::string payload{frame->payload};
            FramePiece{.key = frame->key}.applyKey(payload);
            m_content.add(payload);
            unscanned += payload;
            m_inMessage = !frame->endsMessage();
            m_pieces.push_back({std::move(*frame), m_content.end()});
            if (!m_inMessage)
                scan(std::exchange(unscanned, {}), true);
        }
        if (!unscanned.empty() || last)
            scan(unscanned, last);
    }

    bool mask(const ScanFinding& finding) override
    {
        m_content.overwrite(finding.at, masked(finding.raw));
        return true;
    }

    std::string release() override
    {
        std::uint64_t at = m_content.begin();
        const std::string content = m_content.takeUpTo(cleared());
        std::string_view rest = content;
        std::string output;
        for (; !m_pieces.empty(); m_pieces.pop_front()) {
            auto& [frame, end] = m_pieces.front();
            const std::string_view payload = rest.substr(0, end - at);
            output.append(std::exchange(frame.head, {})).append(payload);
            frame.applyKey(std::span{output}.last(payload.size()));
            rest.remove_prefix(payload.size());
            at += payload.size();
            if (at < end)
                break;
        }
        requireHttp(m_pieces.size() <= maxHeldPieces, "too many frames had to wait for the scan");
        return output;
    }

    [[nodiscard]] bool isBetweenMessages() const override { return !m_inMessage; }

private:
    struct Piece {
        /// Its payload is gone: a control frame's into its head, any other's into m_content.
        FramePiece frame;
        std::uint64_t contentEnd = 0;
    };

    FrameReader m_reader;
    std::deque<Piece> m_pieces;
    Held m_content;
    bool m_inMessage = false;
};

} // namespace

std::unique_ptr<Carrier> Carrier::of(const Request& request, const Shapes& shapes, bool gathered,
                                     Handlers handlers)
{
    if (request.webSocket)
        return std::make_unique<FrameCarrier>(request, shapes, std::move(handlers));
    const Coding coding = codingOf(request);
    if (coding == Coding::Gzip || coding == Coding::Deflate)
        return std::make_unique<CompressedCarrier>(request, shapes, std::move(handlers), gathered);
    if (coding == Coding::Other)
        handlers.onUnreadable("a Content-Encoding other than gzip or deflate");
    else if (request.find("grpc-encoding").value_or("identity") != "identity")
        handlers.onUnreadable("compressed gRPC messages");
    return std::make_unique<PlainCarrier>(request, shapes, std::move(handlers));
}

Carrier::Carrier(const Request& request, const Shapes& shapes, Handlers handlers)
    : m_scanner{shapes,
                request.length || request.webSocket ? Scanner::Pace::Patient
                                                    : Scanner::Pace::Interactive,
                std::move(handlers.onFinding)},
      m_sniffer{asciiLower(request.find("content-type").value_or("")).starts_with("multipart/")},
      m_onUnreadable{std::move(handlers.onUnreadable)}
{
}

void Carrier::scan(std::string_view content, bool last)
{
    if (const std::string_view what = m_sniffer.take(content); !what.empty())
        cannotRead(std::string{what});
    if (last)
        m_sniffer = ArchiveSniffer{false};
    m_scanner.take(content, last);
}

} // namespace cordon
