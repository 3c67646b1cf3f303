#include "engine/policy/RemoteRecord.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Stored.h"
#include "engine/base/Text.h"
#include "engine/crypto/Sha256.h"

#include <algorithm>
#include <set>

namespace cordon {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

constexpr int remotesVersion = 1;

/// A URL may hold a password, so the record has only this of it.
std::string markOf(const RemoteUrl& remote)
{
    return toHex(sha256(remote.url).substr(0, 16));
}

/// Times are counts of writers that have ended, so no clock can turn them back.
struct SharedFolder {
    Names writers;
    std::uint64_t lastEnd = 0;
};

/// One project's remotes, and what the record makes of them.
struct Standing {
    Path file;
    Path config;
    std::vector<RemoteUrl> urls;
    Names accepted;
    std::uint64_t seenAt = 0;
    bool changed = false;
};

/// Holds the record's lock.
class Record {
public:
    explicit Record(const Paths& paths)
        : m_folder{makePrivateFolder(paths.data / "remotes")}, m_lock{lockFile(m_folder / "lock")}
    {
        read(m_folder / "writers.json", [this](const Json& json) {
            json.at("now").get_to(m_now);
            json.at("planted").get_to(m_planted);
            for (const auto& [path, folder] : json.at("folders").items())
                m_shared[path] = {folder.at("writers"), folder.at("last_end")};
        });
    }

    /// Accepts the new remotes of the folder's project, unless a guest could have written them.
    Standing look(const Path& folder)
    {
        std::error_code ignored;
        if (!fs::exists(folder / ".git", ignored))
            return {};
        const Project project = projectOf(folder);
        Standing standing{m_folder / (project.key + ".json"), gitConfigOf(project)};
        read(standing.file, [&standing](const Json& json) {
            json.at("accepted").get_to(standing.accepted);
            json.at("seen_at").get_to(standing.seenAt);
        });
        // A file that cannot be read now could be hiding a remote, so it has not been seen.
        if (auto urls = readRemoteUrls(standing.config)) {
            standing.urls = std::move(*urls);
            judge(standing, wasWritable(standing.config, standing.seenAt)
                                || wasWritable(project.root / ".git", standing.seenAt));
        }
        return standing;
    }

    [[nodiscard]] bool has(const std::string& writer, const Path& folder) const
    {
        return m_shared.contains(folder) && m_shared.at(folder).writers.contains(writer);
    }

    void begin(const std::string& writer, const Path& folder)
    {
        m_shared[folder].writers.insert(writer);
    }

    /// Returns the folders that it could write.
    std::vector<Path> end(const std::string& writer)
    {
        std::vector<Path> folders;
        for (auto& [path, shared] : m_shared) {
            if (shared.writers.erase(writer) > 0) {
                shared.lastEnd = ++m_now;
                folders.emplace_back(path);
            }
        }
        return folders;
    }

    /// What was planted is stored first: a crash must not leave it seen but not doubted.
    void save(const std::vector<Standing>& standings) const
    {
        Json folders = Json::object();
        for (const auto& [path, shared] : m_shared)
            folders[path] = {{"writers", shared.writers}, {"last_end", shared.lastEnd}};
        writeStoredJson(m_folder / "writers.json", remotesVersion,
                        {{"now", m_now}, {"planted", m_planted}, {"folders", folders}});
        for (const Standing& standing : standings) {
            if (standing.changed)
                writeStoredJson(standing.file, remotesVersion,
                                {{"accepted", standing.accepted}, {"seen_at", standing.seenAt}});
        }
    }

private:
    static void read(const Path& file, auto take)
    {
        if (fs::exists(file))
            readStored(file, remotesVersion, take);
    }

    [[nodiscard]] bool wasWritable(const Path& file, std::uint64_t since) const
    {
        return std::ranges::any_of(m_shared, [&](const auto& entry) {
            return (!entry.second.writers.empty() || entry.second.lastEnd > since)
                   && isWithin(file, entry.first);
        });
    }

    void judge(Standing& standing, bool wasWritable)
    {
        // What the user has removed no longer counts if a guest puts it back.
        Names accepted = wasWritable ? standing.accepted : Names{};
        for (const RemoteUrl& remote : standing.urls) {
            const std::string mark = markOf(remote);
            if (standing.accepted.contains(mark)
                || (!wasWritable && !remote.ofSubmodule && !m_planted.contains(mark)))
                accepted.insert(mark);
            else if (wasWritable && !remote.ofSubmodule)
                m_planted.insert(mark);
        }
        standing.changed = wasWritable || accepted != standing.accepted;
        standing.accepted = std::move(accepted);
        standing.seenAt = m_now;
    }

    Path m_folder;
    Fd m_lock;
    std::uint64_t m_now = 0;
    /// Of all projects together, so that moving or copying a folder clears no doubt.
    Names m_planted;
    std::map<std::string, SharedFolder> m_shared;
};

WorkspaceRemotes sorted(Standing standing, const HostSettings& host)
{
    WorkspaceRemotes remotes;
    if (standing.urls.empty())
        return remotes;
    const UrlRewrites rewrites{host, standing.config};
    const auto counts = [&standing](const RemoteUrl& each) {
        return standing.accepted.contains(markOf(each));
    };
    std::ranges::stable_partition(standing.urls, counts);
    Names listed;
    for (const RemoteUrl& each : standing.urls) {
        auto& others = each.ofSubmodule ? remotes.ofSubmodules : remotes.doubted;
        for (Remote& remote : rewrites.remotesOf(each.url)) {
            if (listed.insert(describe(remote)).second)
                (counts(each) ? remotes.counted : others).push_back(std::move(remote));
        }
        if (counts(each))
            remotes.gitSettings += rewrites.settingsFor(each.url);
    }
    return remotes;
}

} // namespace

WorkspaceRemotes judgeRemotes(const Paths& paths, const HostSettings& host)
{
    return sorted(Record{paths}.look(host.workspace), host);
}

std::vector<Remote> trustRemotes(const Paths& paths, const HostSettings& host)
{
    Record record{paths};
    Standing standing = record.look(host.workspace);
    WorkspaceRemotes before = sorted(standing, host);
    for (const RemoteUrl& remote : standing.urls)
        standing.changed = standing.accepted.insert(markOf(remote)).second || standing.changed;
    record.save({standing});
    std::ranges::move(before.ofSubmodules, std::back_inserter(before.doubted));
    return before.doubted;
}

void noteWriter(const Paths& paths, const std::string& writer, const Path& folder)
{
    Record record{paths};
    const Path real = fs::weakly_canonical(folder);
    if (record.has(writer, real))
        return;
    const Standing before = record.look(real);
    record.begin(writer, real);
    record.save({before});
}

void forgetWriter(const Paths& paths, const std::string& writer) noexcept
try {
    Record record{paths};
    std::vector<Standing> standings;
    for (const Path& folder : record.end(writer))
        standings.push_back(record.look(folder));
    if (!standings.empty())
        record.save(standings);
} catch (const std::exception&) {
    return;
}

NotedWriter::NotedWriter(Paths paths, std::string writer, const std::vector<Path>& folders)
    : m_paths{std::move(paths)}, m_writer{std::move(writer)}
{
    for (const Path& folder : folders) {
        if (!folder.empty())
            noteWriter(m_paths, m_writer, folder);
    }
}

} // namespace cordon
