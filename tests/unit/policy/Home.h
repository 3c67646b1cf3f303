#pragma once

#include "engine/base/Error.h"
#include "engine/base/Process.h"
#include "engine/base/Text.h"
#include "engine/policy/PolicyLoader.h"
#include "engine/policy/TrafficDecision.h"

#include <QTemporaryDir>

namespace cordon::test {

namespace fs = std::filesystem;

/// "METHOD host[:port]/path".
inline RequestLine lineOf(const std::string& text)
{
    const std::size_t space = text.find(' ');
    const std::size_t slash = text.find('/');
    return RequestLine::read(parseTarget(text.substr(space + 1, slash - space - 1)),
                             text.substr(0, space), text.substr(slash));
}

/// A machine of its own, with each of a policy's layers.
struct Home {
    Home()
    {
        sources.workspace = makePrivateFolder(root / "shop");
        sources.administratorFile = root / "administrator.toml";
        sources.variables = {{"HOME", root / "user"}};
        sources.systemRoot = root / "system";
        makePrivateFolder(paths.config);
    }

    static void put(const Path& file, const std::string& text)
    {
        writeFile(file, "version = 1\n" + text);
    }
    /// A file of the host's, such as "user/.npmrc" or "system/etc/pip.conf".
    void host(const Path& name, const std::string& text) const
    {
        makePrivateFolder((root / name).parent_path());
        writeFile(root / name, text);
    }
    void administrator(const std::string& text) const { put(sources.administratorFile, text); }
    void user(const std::string& text) const { put(paths.config / "policy.toml", text); }
    void project(const std::string& text) const { put(projectFile(), text); }
    void flag(const std::string& text) { put(sources.file = root / "p.toml", text); }
    void trust() const { trustProjectPolicy(paths, inspectProjectPolicy(paths, sources)); }

    [[nodiscard]] Path projectFile() const { return sources.workspace / ".cordon.toml"; }
    [[nodiscard]] Policy load() const { return loadPolicy(paths, sources); }
    [[nodiscard]] Verdict verdict(const char* target) const
    {
        return decide(load(), parseTarget(target)).verdict;
    }
    /// The strictest of the connection's stage and the request's, for "METHOD host/path".
    [[nodiscard]] Verdict request(const std::string& text) const
    {
        const Policy policy = load();
        const RequestLine line = lineOf(text);
        return std::min(decide(policy, line.endpoint).verdict, decideRequest(policy, line).verdict);
    }
    [[nodiscard]] QString warnings() const { return join(load().warnings, "\n").c_str(); }
    [[nodiscard]] QString failure() const
    {
        try {
            (void)load();
        } catch (const Error& error) {
            return error.code() == ErrorCode::Policy ? error.what() : "another kind of error";
        }
        return "no error";
    }

    QTemporaryDir folder;
    Path root = fs::canonical(folder.path().toStdString());
    Paths paths = Paths::under(root / "home");
    PolicySources sources;
};

inline void git(const Path& folder, const std::string& words)
{
    runChecked("run git",
               {.arguments = split("git -c user.name=t -c user.email=t@a.test " + words, ' '),
                .environment = {{"GIT_CONFIG_NOSYSTEM=1"}},
                .folder = folder});
}

inline void makeRepository(const Path& folder)
{
    git(makePrivateFolder(folder), "init");
    git(folder, "commit --allow-empty -m first");
}

} // namespace cordon::test
