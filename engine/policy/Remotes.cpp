#include "engine/policy/Remotes.h"

#include "engine/base/Error.h"
#include "engine/base/Libgit2.h"
#include "engine/base/Percent.h"
#include "engine/base/Text.h"

#include <git2/config.h>
#include <git2/global.h>
#include <re2/re2.h>
#include <unistd.h>

#include <functional>
#include <memory>

namespace cordon {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxConfigBytes = 1 << 20;
constexpr std::size_t maxUrls = 500;
constexpr std::size_t maxUrlBytes = 2000;

struct Entry {
    std::string name, value;
    bool included = false;
};

std::optional<std::vector<Entry>> readEntries(const Path& file, const RE2& pattern)
{
    startLibgit2();
    std::error_code ignored;
    // libgit2 takes a file that it may not read for an empty one.
    if (fs::file_size(file, ignored) > maxConfigBytes || access(file.c_str(), R_OK) != 0)
        return std::nullopt;
    git_config* opened = nullptr;
    git_config_open_ondisk(&opened, file.c_str());
    const std::unique_ptr<git_config, decltype(&git_config_free)> config{opened, git_config_free};
    // libgit2 1.5's own patterns leak 20 KiB for each name that they do not match.
    git_config_iterator* made = nullptr;
    if (!config || git_config_iterator_new(&made, config.get()) != 0)
        return std::nullopt;
    const std::unique_ptr<git_config_iterator, decltype(&git_config_iterator_free)> iterator{
        made, git_config_iterator_free};
    std::vector<Entry> entries;
    for (git_config_entry* entry = nullptr; git_config_next(&entry, iterator.get()) == 0;) {
        if (RE2::FullMatch(entry->name, pattern))
            entries.push_back({entry->name, entry->value != nullptr ? entry->value : "",
                               entry->include_depth > 0});
    }
    return entries;
}

/// As in git, the longest start wins.
std::string rewritten(const std::map<std::string, std::string>& rewrites, const std::string& url)
{
    std::string result = url;
    for (const auto& [start, base] : rewrites) {
        if (url.starts_with(start))
            result = base + url.substr(start.size());
    }
    return result;
}

bool isShortName(const std::string& url)
{
    return url.find("://") == std::string::npos && url.find('@') == std::string::npos;
}

} // namespace

Path gitConfigOf(const Project& project)
{
    constexpr std::string_view pointer = "gitdir: ";
    const Path entry = project.root / ".git";
    std::error_code ignored;
    Path folder = entry;
    if (fs::is_regular_file(entry, ignored) && fs::file_size(entry, ignored) < 8192) {
        const std::string line = trimmed(readFile(entry));
        folder = line.starts_with(pointer) ? project.root / line.substr(pointer.size()) : entry;
    } else if (!fs::exists(entry, ignored) && fs::exists(project.root / "HEAD", ignored)) {
        folder = project.root;
    }
    return fs::is_directory(folder, ignored) ? fs::weakly_canonical(folder / "config", ignored)
                                             : Path{};
}

std::optional<std::vector<RemoteUrl>> readRemoteUrls(const Path& config)
{
    static const RE2 urlKeys{R"(remote\..*\.(push)?url|submodule\..*\.url)", RE2::Latin1};
    const auto entries = readEntries(config, urlKeys);
    if (!entries || entries->size() > maxUrls)
        return std::nullopt;
    std::vector<RemoteUrl> urls;
    for (const Entry& entry : *entries) {
        if (!entry.included)
            urls.push_back({entry.value, entry.name.starts_with("submodule.")});
    }
    return urls;
}

std::optional<Remote> parseRemote(const std::string& url)
try {
    static const RE2 withScheme{R"((?i)(https?|ssh|git\+ssh|ssh\+git)://([^/?#\\]+)/([^?#]*))"};
    static const RE2 likeScp{R"((?:[^/:]*@)?(\[[\w:.]+\]|[^/:@\[]+):([^:].*))"};
    std::string scheme = "ssh";
    std::string place;
    std::string path;
    if (url.size() > maxUrlBytes
        || !(url.find("://") == std::string::npos
                 ? RE2::FullMatch(url, likeScp, &place, &path)
                 : RE2::FullMatch(url, withScheme, &scheme, &place, &path)))
        return std::nullopt;
    const bool ssh = asciiLower(scheme).find("ssh") != std::string::npos;
    std::string repository =
        join(split(url.find("://") == std::string::npos ? path : percentDecoded(path), '/'), "/");
    if (repository.ends_with(".git"))
        repository = join(split(repository.substr(0, repository.size() - 4), '/'), "/");
    if (repository.empty() || printable(repository) != repository)
        return std::nullopt;
    return Remote{parseTarget((ssh ? "ssh" : scheme) + "://" + place), repository, ssh};
} catch (const Error&) {
    return std::nullopt;
}

std::string describe(const Remote& remote)
{
    return remote.endpoint.text() + '/' + remote.repository;
}

UrlRewrites::UrlRewrites(const HostSettings& host, const Path& config)
{
    std::vector<Path> files{host.pathIn("GIT_CONFIG_GLOBAL", host.configHome() / "git/config"),
                            host.pathIn("GIT_CONFIG_GLOBAL", host.home() / ".gitconfig")};
    if (host.variable("GIT_CONFIG_NOSYSTEM").empty())
        files.insert(files.begin(), host.root / "etc/gitconfig");
    std::erase_if(files, [&host](const Path& file) { return !host.counts(file); });
    files.push_back(config);
    for (const Path& file : files) {
        for (const Entry& entry :
             readEntries(file, RE2{R"(url\..*\.(push)?insteadof)", RE2::Latin1})
                 .value_or(std::vector<Entry>{})) {
            const std::size_t start = entry.name.find('.') + 1;
            if (!entry.included)
                (entry.name.ends_with(".insteadof") ? m_fetch : m_push)
                    .try_emplace(entry.value,
                                 entry.name.substr(start, entry.name.rfind('.') - start));
        }
    }
}

std::vector<Remote> UrlRewrites::remotesOf(const std::string& url) const
{
    std::vector<std::string> urls{rewritten(m_fetch, url)};
    if (const std::string push = rewritten(m_push, url); push != url)
        urls.push_back(push);
    // The guest's git has none of the user's settings, so it takes a whole URL as it stands.
    if (urls.front() != url && !isShortName(url))
        urls.push_back(url);
    std::vector<Remote> remotes;
    for (const std::string& each : urls) {
        if (auto remote = parseRemote(each))
            remotes.push_back(std::move(*remote));
    }
    return remotes;
}

std::string UrlRewrites::settingsFor(const std::string& url) const
{
    static const RE2 plain{R"([\w/.~%@:+\[\]-]+)"};
    const std::string whole = rewritten(m_fetch, url);
    const auto remote = parseRemote(whole);
    if (whole == url || !isShortName(url) || !remote || !RE2::FullMatch(url, plain))
        return {};
    const std::string shown = remote->ssh ? whole : withoutUrlCredentials(whole);
    return RE2::FullMatch(shown, plain) ? "[url \"" + shown + "\"]\n\tinsteadOf = " + url + '\n'
                                        : "";
}

} // namespace cordon
