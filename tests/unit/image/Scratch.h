#pragma once

#include "engine/base/Error.h"
#include "engine/image/Image.h"

#include <QScopeGuard>
#include <QTemporaryDir>

namespace cordon {

inline const Progress silent = [](const std::string&) {};

/// A CORDON_HOME that goes with the test.
struct Scratch {
    QTemporaryDir holder;
    Path folder = std::filesystem::canonical(holder.path().toStdString());
    Paths paths = Paths::under(folder / "home");
};

/// The message of the Error that `action` throws; empty if it throws none.
inline QString failureOf(const std::function<void()>& action)
{
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

/// While the result lives, apt knows no source at all, so that a build fetches nothing.
inline auto withoutAptSources(const Scratch& scratch)
{
    const Path file = scratch.folder / "apt.conf";
    writeFile(file, "Dir::Etc::sourcelist /dev/null;\nDir::Etc::sourceparts /dev/null;\n"
                    "Dir::Etc::parts /dev/null;\n");
    qputenv("APT_CONFIG", file.c_str());
    return qScopeGuard([] { qunsetenv("APT_CONFIG"); });
}

inline int foldersIn(const Path& folder)
{
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator{folder})
        count += entry.is_directory() ? 1 : 0;
    return count;
}

} // namespace cordon
