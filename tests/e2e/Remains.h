#pragma once

#include "tests/support/TestEngine.h"

#include <QDir>
#include <QDirIterator>
#include <QJsonDocument>

namespace cordon::test {

/// What one running sandbox of a test's engine has on the host.
class Remains {
public:
    Remains(const TestEngine& engine, const QString& name) : m_folder{engine.path({})}
    {
        m_id = engine.events(name).last()["sandbox_info"].toObject()["sandbox_id"].toString();
        const QString record = engine.home() + "/data/sandboxes/" + m_id + "/sandbox.json";
        m_warden = QJsonDocument::fromJson(readFile(record))["warden"]["pid"].toInt();
    }

    [[nodiscard]] int warden() const { return m_warden; }

    /// QEMU, or bubblewrap: whatever has the sandbox's id on its command line.
    [[nodiscard]] QList<int> guestProcesses() const
    {
        QList<int> found;
        for (const QString& entry : QDir{"/proc"}.entryList({"[0-9]*"}, QDir::Dirs)) {
            if (readFile("/proc/" + entry + "/cmdline").contains(m_id.toUtf8()))
                found.append(entry.toInt());
        }
        return found;
    }

    /// Its processes, and its files: disk, sockets, and libvirt's record of its domain. Its undo
    /// data is meant to stay.
    [[nodiscard]] QStringList all() const
    {
        QStringList found;
        for (const int process : guestProcesses())
            found.append("process " + QString::number(process));
        if (!readFile(QString{"/proc/%1/cmdline"}.arg(m_warden)).isEmpty())
            found.append("the warden");
        for (QDirIterator files{
                 m_folder, QDir::AllEntries | QDir::System | QDir::Hidden | QDir::NoDotAndDotDot,
                 QDirIterator::Subdirectories};
             files.hasNext();) {
            if (const QString file = files.next();
                file.contains(m_id) && !file.contains("/data/undo/"))
                found.append(file);
        }
        return found;
    }

    /// Empty once all is gone; else what is left after waiting.
    [[nodiscard]] QStringList afterWaiting() const
    {
        return waitUntil([this] { return all().isEmpty(); }, 60'000) ? QStringList{} : all();
    }

private:
    QString m_folder;
    QString m_id;
    int m_warden = 0;
};

} // namespace cordon::test
