#pragma once

// A guest may add a remote, as `git remote add` and `git clone` do, but must gain nothing by it.
// So a record outside every workspace says which folders a guest could write when, and a remote
// that appeared in such a time counts only once the user has said so.
//
// Everything here blocks, may run on any thread, and throws Storage if the record is damaged.

#include "engine/base/Paths.h"
#include "engine/policy/Remotes.h"

namespace cordon {

struct WorkspaceRemotes {
    std::vector<Remote> counted;
    /// Those that a sandbox may have added.
    std::vector<Remote> doubted;
    /// Those of submodules that the user has not vouched for.
    std::vector<Remote> ofSubmodules;
    /// For the guest's /etc/gitconfig.
    std::string gitSettings;
};

/// Of `host.workspace`. Changes no record.
[[nodiscard]] WorkspaceRemotes judgeRemotes(const Paths& paths, const HostSettings& host);
/// Makes every present remote count, and returns those that did not.
std::vector<Remote> trustRemotes(const Paths& paths, const HostSettings& host);

/// Before `writer` may change anything in the folder. It is durable when this returns.
void noteWriter(const Paths& paths, const std::string& writer, const Path& folder);
/// After its last change. Never throws: a writer that stays on record only prolongs the doubt.
void forgetWriter(const Paths& paths, const std::string& writer) noexcept;

/// A writer of these folders, for as long as it lives.
class NotedWriter {
public:
    NotedWriter(Paths paths, std::string writer, const std::vector<Path>& folders);
    NotedWriter(const NotedWriter&) = delete;
    NotedWriter& operator=(const NotedWriter&) = delete;
    ~NotedWriter() { forgetWriter(m_paths, m_writer); }

private:
    Paths m_paths;
    std::string m_writer;
};

} // namespace cordon
