#pragma once

// For tests of where and how guests run.

#include "tests/e2e/Checks.h"

#include <QDir>
#include <QJsonDocument>

namespace cordon::test {

/// Replaces engine.toml, in which tests otherwise turn the pool off.
inline void setUpMachines(const TestEngine& engine, const QString& text)
{
    writeFile(engine.home() + "/config/engine.toml", "version = 1\n" + text.toUtf8() + '\n');
}

inline bool awaitPool(const TestEngine& engine, int ready)
{
    return waitUntil([&] { return engine.list({"pool"}).value(0).value("ready") == ready; });
}

/// As `cordon ls` has it. Empty if it is gone.
inline QJsonObject described(const TestEngine& engine, const QString& name)
{
    for (const QJsonObject& sandbox : engine.list({"ls"})) {
        if (sandbox["name"] == name)
            return sandbox;
    }
    return {};
}

inline QString folderOf(const TestEngine& engine, const QString& name)
{
    return engine.home() + "/data/sandboxes/" + described(engine, name).value("id").toString();
}

/// The ids of the QEMU processes whose command line names something in this folder.
inline QList<int> machinesIn(const QString& folder)
{
    QList<int> found;
    for (const QString& entry : QDir{"/proc"}.entryList({"[0-9]*"}, QDir::Dirs)) {
        const QByteArray line = readFile("/proc/" + entry + "/cmdline");
        if (line.left(40).contains("qemu-system") && line.contains(folder.toUtf8()))
            found.append(entry.toInt());
    }
    return found;
}

/// So that what a test imports, builds or prunes stays out of the shared cache.
inline void useOwnCache(const TestEngine& engine)
{
    const QString cache = engine.home() + "/cache";
    QFile::remove(cache);
    QDir{}.mkpath(cache);
    for (const char* shared : {"/image", "/libvirt"}) {
        QDir{}.mkpath(TestEngine::sharedCache() + shared);
        QFile::link(TestEngine::sharedCache() + shared, cache + shared);
    }
}

} // namespace cordon::test
