#pragma once

#include "engine/base/Files.h"
#include "engine/io/Loop.h"

#include <optional>
#include <vector>

namespace cordon {

class DaemonLink;

/// Puts one question at a time about files to the user, through the daemon.
class Asker {
public:
    struct Request {
        std::string action;
        std::string resourceType;
        std::string resourceName;
        std::string reason;
        std::string detail;
    };
    struct Answer {
        bool approved = false;
        std::string approval;
        /// Why not.
        std::string reason;
    };

    explicit Asker(DaemonLink& daemon) : m_daemon{daemon} {}

    /// A request's name for several files, of a bounded length.
    [[nodiscard]] static std::string namesOf(const Path& root,
                                             const std::vector<std::string>& paths);

    /// Only while the daemon is present.
    void ask(Request request, std::function<void(const Answer&)> onAnswer);
    [[nodiscard]] bool waits() const { return m_open.has_value(); }
    /// The question no longer stands, and its answer will not be delivered.
    void withdraw();

private:
    DaemonLink& m_daemon;
    std::optional<Request> m_open;
    std::uint64_t m_count = 0;
};

} // namespace cordon
