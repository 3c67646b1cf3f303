#pragma once

#include "engine/base/JsonFwd.h"
#include "engine/usage/JsonWalker.h"

#include <cstdint>
#include <map>
#include <optional>

namespace cordon {

/// What a call used, in four parts that do not overlap. A part that was not stated is empty.
struct Usage {
    using Count = std::optional<std::uint64_t>;

    /// `input` is what was neither read from a cache nor written to one.
    Count input, cacheRead, cacheWrite, output;
    std::string model;
    /// Otherwise the call may have used more.
    bool complete = false;

    [[nodiscard]] std::uint64_t total() const;
    /// Adds a later call of the same request.
    void add(const Usage& other);
    [[nodiscard]] Json toJson() const;
};

/// Reads the counts in one reply of Anthropic, OpenAI or Gemini, streamed or not. They are all
/// cumulative, so the latest of each stands.
class UsageReader {
public:
    /// `events` is for server-sent events.
    explicit UsageReader(bool events);
    UsageReader(const UsageReader&) = delete;
    UsageReader& operator=(const UsageReader&) = delete;

    void take(std::string_view bytes) { m_walker.take(bytes); }
    /// Whether the reply has said that its counts are final, or that it failed.
    [[nodiscard]] bool isOver() const { return m_final || m_failed; }
    [[nodiscard]] Usage usage() const;

private:
    void note(std::string_view path, std::string_view value);
    [[nodiscard]] Usage::Count count(std::initializer_list<std::string_view> names) const;

    JsonWalker m_walker;
    std::map<std::string_view, std::uint64_t> m_counts;
    std::string m_model;
    bool m_final = false;
    bool m_failed = false;
    bool m_hasChoices = false;
    bool m_choiceEnded = false;
};

} // namespace cordon
