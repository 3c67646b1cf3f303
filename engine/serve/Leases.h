#pragma once

#include "engine/programs/GuestFiles.h"

#include <memory>

namespace cordon {

/// The sandboxes of `cordon serve`, each for the time that its client asked. They go by their names
/// in Cordon. Calls block, and may come from any thread.
class Leases {
public:
    static constexpr std::size_t maxSandboxes = 32;
    using Texts = std::map<std::string, std::string>;

    struct Terms {
        /// What the client calls it. Only the user chooses one.
        std::string image;
        Texts metadata;
        /// For each of its commands.
        Texts variables;
        /// Empty for as long as the policy allows.
        std::optional<TimePoint> endsAt;
    };

    struct Lease {
        std::string name;
        /// Its `endsAt` is set, and no later than the policy's.
        Terms terms;
        TimePoint createdAt;
        /// By the user: paused or isolated.
        bool isHeld = false;
        int cpus = 0;
        std::uint64_t memoryBytes = 0;
        std::string label;

        [[nodiscard]] bool hasAll(const std::multimap<std::string, std::string>& metadata) const;
    };

    /// As OwnSandboxes takes them.
    Leases(ProgramsUser user, const Json& settings);

    Lease create(Terms terms);
    /// Oldest first, without those that have ended in any way.
    [[nodiscard]] std::vector<Lease> list();
    /// These throw NotFound.
    [[nodiscard]] Lease find(const std::string& name);
    Lease renew(const std::string& name, TimePoint endsAt);
    /// Waits for the user's answer about any guarded change.
    void end(const std::string& name);
    /// The names of those whose time is up, each once.
    [[nodiscard]] std::vector<std::string> takeOverdue(TimePoint now);

    [[nodiscard]] OwnSandboxes& sandboxes() { return m_sandboxes; }
    [[nodiscard]] GuestFiles filesOf(const Lease& lease) { return {m_sandboxes, lease.label}; }

private:
    struct Held {
        Lease lease;
        TimePoint latestEnd;
        bool isOverdue = false;
    };

    OwnSandboxes m_sandboxes;
    std::string m_image;
    std::mutex m_mutex;
    std::map<std::string, Held> m_held;
};

} // namespace cordon
