#pragma once

// A git push as receive-pack's bytes, whatever carries them. Each reader takes its bytes in pieces
// of any size and keeps a bounded part of them.

#include "engine/actions/GitPack.h"

namespace cordon {

struct RefUpdate {
    /// In lower-case hex. The server refuses the update unless the ref is at `oldId`.
    std::string oldId, newId;
    std::string ref;

    [[nodiscard]] bool creates() const { return oldId.find_first_not_of('0') == std::string::npos; }
    [[nodiscard]] bool deletes() const { return newId.find_first_not_of('0') == std::string::npos; }
};

struct Push {
    /// Empty if the client has nothing to push, or only probes.
    std::vector<RefUpdate> updates;
    std::vector<std::string> capabilities, options;
    bool isSigned = false;
    bool isShallow = false;
    /// The first entries of the pack, where git puts the commits and trees.
    std::vector<PackEntry> packStart;

    [[nodiscard]] bool asksFor(std::string_view capability) const;
};

/// Splits a stream into git's length-prefixed packets.
class PktLines {
public:
    void feed(std::string_view bytes);
    /// Empty until one is whole; valid until the next feed(). A flush has a null data(). Throws
    /// Protocol.
    [[nodiscard]] std::optional<std::string_view> next();
    [[nodiscard]] std::string takeRest();

private:
    std::string m_bytes;
    std::size_t m_at = 0;
};

/// Reads what the client sends. Send none of it on until the push is approved.
class PushReader {
public:
    /// Whether enough has come to judge the push, which is so within about 3 MiB. Feed no more
    /// then. Throws Protocol for what is no push, or has too many refs.
    bool feed(std::string_view bytes);
    /// Whether push() has every update and option, for a stream that ends or stalls early.
    [[nodiscard]] bool hasCommands() const { return m_part == Part::Pack; }
    [[nodiscard]] const Push& push() const { return m_push; }

private:
    enum class Part { Commands, CertificateHead, CertificateBody, Signature, Options, Pack };

    void readLine(std::string_view line);
    void readCertificateLine(std::string_view line);
    void addUpdate(std::string_view line);
    void readFlush();

    PktLines m_lines;
    Part m_part = Part::Commands;
    Push m_push;
    std::size_t m_commandBytes = 0;
    std::optional<PackStartReader> m_pack;
};

/// Reads the refs that the server lists before a push. Never throws.
class AdvertisementReader {
public:
    /// Whether the list has ended, or cannot be read.
    bool feed(std::string_view bytes);
    /// Where its first refs point. Empty unless the list was read to its end.
    [[nodiscard]] std::optional<std::vector<std::string>> tips() const;

private:
    PktLines m_lines;
    std::vector<std::string> m_tips;
    bool m_listing = false;
    bool m_whole = false;
    bool m_broken = false;
};

/// Reads the server's answer to a push. Never throws.
class ReportReader {
public:
    explicit ReportReader(const Push& push);

    void feed(std::string_view bytes);
    /// Why not every ref was updated. Empty if all were, or if the client asked for no report.
    [[nodiscard]] std::string failure() const;

private:
    void readReport(std::string_view bytes);

    PktLines m_bands, m_report;
    bool m_banded;
    bool m_awaited;
    std::string m_failure;
};

/// A server's answer that rejects every ref, which git shows with `why`. Git reads it only after
/// it has sent its whole pack.
[[nodiscard]] std::string pushRefusal(const Push& push, std::string_view why);

} // namespace cordon
