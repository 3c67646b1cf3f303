#include "engine/home/OwnSettings.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/files/View.h"
#include "engine/masks/MaskedText.h"
#include "engine/wire/Protocol.h"

#include <fnmatch.h>

#include <algorithm>
#include <cstring>

namespace cordon {
namespace {

namespace fs = std::filesystem;

constexpr const char* ownListName = "own-files.json";
constexpr int maxLinks = 16;
constexpr long maxDepth = 24;
/// Keys whose command fetches a credential, or that list the user's other projects.
constexpr std::array hostOnlyKeys{"apiKeyHelper",   "awsAuthRefresh",    "awsCredentialExport",
                                  "gcpAuthRefresh", "otelHeadersHelper", "headersHelper",
                                  "projects",       "enabledPlugins",    "sandbox"};

struct LeftOut {
    std::string why;
};

bool fits(const std::string& pattern, const std::string& name)
{
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

class Gatherer {
public:
    Gatherer(const Path& home, const HomeRules& rules)
        : m_typedHome{home}, m_home{fs::weakly_canonical(home)}, m_rules{rules}
    {
    }

    OwnSettings gather()
    {
        std::set<std::string> folders;
        for (const std::string& pattern : m_rules.own)
            folders.emplace(parentPath(pattern));
        for (const SettingsFile& file : m_rules.settings) {
            if (!file.ownKeys.empty())
                attempt(file.path, [&] { addSettings(file); });
        }
        for (const std::string& folder : folders) {
            attempt(folder, [&] {
                const Path real = resolved(m_home, folder);
                for (const std::string& name : namesIn(real))
                    addTopEntry(real, childPath(folder, name));
            });
        }
        return std::move(m_found);
    }

private:
    void attempt(const std::string& path, const std::function<void()>& step)
    try {
        step();
    } catch (const LeftOut& reason) {
        m_found.skipped[path] = reason.why;
    } catch (const Errno& failure) {
        m_found.skipped[path] =
            failure.number == EFBIG ? "it is too large" : strerror(failure.number);
    } catch (const std::exception& error) {
        m_found.skipped[path] = error.what();
    }

    /// A sandbox may be able to write where a link leads, and to put a link to anything there. So
    /// one counts only in the agent's own folder, in `within` if it stays there, or if it is
    /// another user's, as Nix's are.
    [[nodiscard]] Path resolved(Path at, const Path& rest, const Path& within = {},
                                int links = 0) const
    {
        for (const Path& name : rest) {
            const Path next = name == ".."                  ? at.parent_path()
                              : name == "." || name.empty() ? at
                                                            : at / name;
            Stat status{};
            if (lstat(next.c_str(), &status) < 0 || !S_ISLNK(status.st_mode)) {
                at = next;
                continue;
            }
            if (links > maxLinks)
                throw Errno{ELOOP};
            const Path target = resolved(at, fs::read_symlink(next), within, links + 1);
            if (status.st_uid == geteuid() && !isInAgentsFolder(next)
                && (within.empty() || !isWithin(target, within)))
                throw LeftOut{"it is a link that a sandbox could have made"};
            at = target;
        }
        return at;
    }

    [[nodiscard]] bool isInAgentsFolder(const Path& link) const
    {
        const std::string path = link.lexically_relative(m_home);
        return path.starts_with('.') && !path.starts_with("..")
               && (m_rules.guards(path) != Glob::Reach::None || isSettingsFile(path));
    }

    [[nodiscard]] bool isSettingsFile(const std::string& path) const
    {
        return std::ranges::count(m_rules.settings, path, &SettingsFile::path) > 0;
    }

    [[nodiscard]] std::set<std::string> namesIn(const Path& real) const
    {
        std::set<std::string> names;
        m_root.list(real.relative_path().native(),
                    [&](const Tree::Entry& entry) { names.emplace(entry.name); });
        return names;
    }

    void addTopEntry(const Path& folder, const std::string& path)
    {
        const auto names = [&path](const std::string& pattern) { return fits(pattern, path); };
        if (std::ranges::any_of(m_rules.own, names))
            addEntry(folder, path, {});
        else if (parentPath(path).empty() || m_found.settings.contains(path))
            return;
        else if (std::ranges::any_of(m_rules.login, names) || isSecretFile(path))
            m_found.skipped[path] = "it is a credential";
        else
            m_found.skipped.emplace(path, "it is no instruction, skill, command or setting");
    }

    void addEntry(const Path& folder, const std::string& path, const Path& within)
    {
        attempt(path, [&] {
            const std::string name{lastName(path)};
            if (m_rules.guards(path) == Glob::Reach::None || name == ".git")
                return;
            if (isSecretFile(path))
                throw LeftOut{"it is a credential"};
            if (name == "node_modules" || name == ".venv")
                throw LeftOut{"it was installed for this computer"};
            if (++m_entries > 2 * OwnSettings::maxFiles || std::ranges::count(path, '/') > maxDepth)
                throw LeftOut{"there are too many files, or they lie too deep"};
            const Path real = resolved(folder, name, within);
            const auto status = m_root.status(real.relative_path().native());
            if (!status)
                throw Errno{ENOENT};
            if (!S_ISDIR(status->st_mode))
                return addFile(real, path, *status);
            for (const std::string& inner : namesIn(real))
                addEntry(real, childPath(path, inner),
                         real == folder / name && !within.empty() ? within : real);
        });
    }

    void addFile(const Path& real, const std::string& path, const Stat& status)
    {
        if (!S_ISREG(status.st_mode) || validUtf8(path) != path)
            throw LeftOut{"it is no plain file with a plain name"};
        if (m_found.files.size() >= OwnSettings::maxFiles
            || m_bytes + static_cast<std::size_t>(status.st_size) > OwnSettings::maxBytes)
            throw LeftOut{"there are too many files, or over 64 MiB of them"};
        std::string content = contentOf(m_root, real.relative_path().native(), status);
        const bool isConfiguration =
            parentPath(parentPath(path)).find('/') == std::string::npos
            && (path.ends_with(".yml") || path.find(".json") != std::string::npos);
        const auto showsNothing = [](const std::string&, std::string_view) { return false; };
        if (isSecretFile(real.native()) || holdsKnownKey(content)
            || (isConfiguration && maskedText(content, showsNothing) != content))
            throw LeftOut{"it holds a credential"};
        m_bytes += content.size();
        m_found.files[path] = {std::move(content), (status.st_mode & S_IXUSR) != 0};
    }

    void addSettings(const SettingsFile& file)
    {
        const std::string real = resolved(m_home, file.path).relative_path();
        const auto status = m_root.status(real);
        if (!status)
            return;
        Json values = Json::object();
        const Json all = parsedSettings(file, contentOf(m_root, real, *status));
        for (const auto& [key, value] : all.items()) {
            const auto names = [&key](const std::string& pattern) { return fits(pattern, key); };
            if (std::ranges::any_of(file.ownKeys, names))
                values[key] = value;
        }
        dropSecrets(values, file.path + ": ", {});
        if (!values.empty())
            m_found.settings[file.path] = file.print(values);
    }

    /// The parser's own words could quote a credential.
    static Json parsedSettings(const SettingsFile& file, const std::string& text)
    try {
        return file.parse(text);
    } catch (const Error&) {
        throw LeftOut{"it does not parse, or is over 2 MiB"};
    }

    /// False if the value itself must go.
    bool dropSecrets(Json& value, const std::string& place, const std::string& name)
    {
        if (value.is_string()) {
            auto& text = value.get_ref<std::string&>();
            const std::string home = m_typedHome / "";
            for (std::size_t at = 0; (at = text.find(home, at)) != std::string::npos; at += 2)
                text.replace(at, home.size() - 1, guestHome);
            return secretsInValue(name, text).empty();
        }
        if (value.is_array())
            dropFromList(value, place);
        for (auto member = value.begin(); value.is_object() && member != value.end();) {
            const std::string inner = place + (place.ends_with(' ') ? "" : ".") + member.key();
            const bool isHostOnly = std::ranges::count(hostOnlyKeys, member.key()) > 0;
            if (!isHostOnly && dropSecrets(*member, inner, member.key())) {
                ++member;
                continue;
            }
            m_found.skipped[inner] =
                isHostOnly ? "it is for this computer" : "it holds a credential";
            member = value.erase(member);
        }
        return true;
    }

    /// An argument keeps its place, and goes by the option before it.
    void dropFromList(Json& list, const std::string& place)
    {
        std::string option;
        for (Json& item : list) {
            const std::string text = item.is_string() ? item.get<std::string>() : "";
            if (!dropSecrets(item, place, text.starts_with('-') ? "" : option)) {
                m_found.skipped[place] = "it holds a credential";
                item = "left-out-by-cordon";
            }
            option = text.starts_with('-') && text.find('=') == std::string::npos ? text : "";
        }
    }

    Path m_typedHome;
    Path m_home;
    const HomeRules& m_rules;
    Tree m_root{"/"};
    OwnSettings m_found;
    std::size_t m_entries = 0;
    std::size_t m_bytes = 0;
};

void storeOne(const Path& file, const std::string& content, mode_t mode)
{
    fs::create_directories(file.parent_path());
    writeFile(file, content, mode);
}

} // namespace

OwnSettings gatherOwnSettings(const Path& home, const HomeRules& rules)
{
    return Gatherer{home, rules}.gather();
}

void storeOwnSettings(const OwnSettings& own, const Path& scratch)
{
    Json paths = Json::array();
    for (const auto& [path, file] : own.files) {
        storeOne(ownFilesFolder(scratch) / path, file.content, file.runnable ? 0555 : 0444);
        paths.push_back(path);
    }
    writeFile(scratch / ownListName, dumpJson(paths));
    for (const auto& [path, content] : own.settings)
        storeOne(ownKeysFolder(scratch) / path, content, 0600);
}

Path ownFilesFolder(const Path& scratch)
{
    return scratch / "own-files";
}

Path ownKeysFolder(const Path& scratch)
{
    return scratch / "own-keys";
}

std::set<std::string> ownFilesIn(const Path& scratch)
{
    const Path list = scratch / ownListName;
    return exists(list) ? parseJson(readFile(list)).get<std::set<std::string>>()
                        : std::set<std::string>{};
}

} // namespace cordon
