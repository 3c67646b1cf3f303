#pragma once

#include "engine/base/Time.h"
#include "engine/client/Client.h"

#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

namespace cordon {

/// The start and the end of a stream, where errors usually stand.
class Excerpt {
public:
    explicit Excerpt(std::size_t maxBytes) : m_half{maxBytes / 2} {}

    void add(std::string_view bytes);
    [[nodiscard]] bool isWhole() const { return m_total <= 2 * m_half; }
    /// With a line that says how much is left out, if any is.
    [[nodiscard]] std::string text() const;

private:
    std::size_t m_half;
    std::size_t m_total = 0;
    std::string m_start;
    std::string m_end;
};

/// Reaches a running command from other threads.
class CommandControls {
public:
    static constexpr std::size_t maxWaitingBytes = 16 << 20;

    struct Orders {
        std::string input;
        bool endsInput = false;
        int signal = 0;
    };

    /// Throws Conflict once the input has ended, or while too much of it is unread.
    void write(std::string_view input);
    void endInput();
    void signal(int number);
    /// The input stays here unless `withInput`.
    [[nodiscard]] Orders take(bool withInput);

private:
    std::mutex m_mutex;
    Orders m_orders;
};

/// A command that a program runs in a sandbox, and waits for.
struct GuestCommand {
    /// Linux takes no longer argument.
    static constexpr std::size_t maxArgumentBytes = (128 << 10) - 1;
    enum class Stream { Output, Errors };

    std::string_view input;
    Duration timeout{};
    /// For each of its two streams.
    std::size_t maxOutputBytes = 0;
    /// Kills it.
    std::stop_token stop;
    /// With them, the input stays open until they end it.
    CommandControls* controls = nullptr;
    /// These may be empty. Once it is started:
    std::function<void()> onStart;
    /// Gets Cordon's notices too, as lines of errors.
    std::function<void(Stream, std::string_view)> onOutput;
    /// What a terminal would tell the user: those notices, and what waits for an answer.
    std::function<void(const std::string&)> onWords;
    /// Every 20 s.
    std::function<void()> onTick;

    struct Result {
        /// Empty if it was killed, and did not end.
        std::optional<int> status;
        bool timedOut = false;
        Excerpt output;
        Excerpt errors;
        /// Cordon's own words meanwhile, such as what it blocked.
        std::vector<std::string> notices;

        /// Each on a line of its own, to follow other text.
        [[nodiscard]] std::string noticesText() const;
    };

    /// `session` has just been answered a session's call. Blocks. Throws if the sandbox goes.
    [[nodiscard]] Result follow(Client session) const;
};

} // namespace cordon
