#pragma once

#include "engine/base/Files.h"
#include "engine/base/JsonFwd.h"
#include "engine/base/Time.h"

#include <map>
#include <optional>
#include <set>
#include <vector>

namespace cordon {

/// Lets a git host's token reach a repository that is no remote of the workspace.
struct RepositoryGrant {
    /// "github.com/acme/lib", or "github.com/*" for all that the token reaches there.
    std::string repository;
    /// Whom it is for: a sandbox's id or a project's key, and the name of either.
    std::string holder;
    bool forSandbox = false;
    std::string holderName;
    TimePoint expiresAt;

    /// As the API and the log give it.
    [[nodiscard]] Json describe() const;
};

/// Reads "host/owner/name", "host/*", or a remote's URL. Throws InvalidInput.
[[nodiscard]] std::string parseRepository(std::string_view text);

/// What the user granted and revoked, stored so that a new daemon holds to it. Every call throws
/// Storage if the file is damaged, or of a newer version.
class SecretAccess {
public:
    SecretAccess(Path file, Clock clock) : m_file{std::move(file)}, m_clock{std::move(clock)} {}

    /// Those in force.
    [[nodiscard]] std::vector<RepositoryGrant> grants();
    /// The repository of a grant that covers this one for any of `holders`. Empty if there is none.
    [[nodiscard]] std::string grantFor(const std::set<std::string>& holders,
                                       const std::string& repository);
    /// Replaces the holder's grant for the same repository.
    void grant(const RepositoryGrant& grant);
    /// Empty if there was none in force.
    std::optional<RepositoryGrant> revoke(const std::string& holder, const std::string& repository);

    /// Ends a command's secret for these runs, and no longer for any others.
    void cutOff(const std::string& name, std::set<std::string> runs);
    [[nodiscard]] bool isCutOff(const std::string& name, const std::string& run);

private:
    struct Contents {
        std::vector<RepositoryGrant> grants;
        std::map<std::string, std::set<std::string>> cutOff;
    };

    const Contents& contents();
    void store(Contents changed);

    Path m_file;
    Clock m_clock;
    std::optional<Contents> m_contents;
};

} // namespace cordon
