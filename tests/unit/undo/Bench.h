#pragma once

#include "engine/base/Text.h"
#include "engine/journal/UndoJournal.h"
#include "engine/undo/Fingerprints.h"
#include "engine/undo/Undo.h"

#include <QTemporaryDir>

#include <fcntl.h>

#include <memory>

namespace cordon::test {

namespace fs = std::filesystem;

/// A workspace with an undo record, changed through the journal as the file gate does it.
struct Bench {
    using Kind = HostChange::Kind;

    /// In memory, because each undo flushes its filesystem.
    QTemporaryDir scratch{"/dev/shm/cordon-XXXXXX"};
    Path top = scratch.path().toStdString();
    Path root = makePrivateFolder(top / "work");
    Paths paths = Paths::under(top / "cordon");
    Subject subject{"0123456789ab", "shop"};
    std::unique_ptr<UndoJournal> journal;
    std::vector<std::string> losses;
    std::uint64_t step = 0;

    void start(std::uint64_t maxBytes = 1 << 30)
    {
        beginUndoRecord(paths, subject, root);
        const Path folder = undoFolder(paths, subject.id, 0, root);
        static_cast<void>(recordProtectedFiles(paths, subject, root, {}, false));
        journal = std::make_unique<UndoJournal>(
            root, folder, maxBytes,
            [this](const std::string& path, const std::string&) { losses.push_back(path); });
    }

    std::vector<Event> stop()
    {
        journal.reset();
        return recordProtectedFiles(paths, subject, root, {}, true);
    }

    [[nodiscard]] UndoRecord record() const { return findUndoRecord(paths, subject.name); }
    UndoOutcome undo(const UndoRequest& request = {}) const
    {
        return performUndo(record(), request);
    }

    /// The user's own write.
    void put(const std::string& path, std::string_view content, mode_t mode = 0644) const
    {
        fs::create_directories((root / path).parent_path());
        writeFile(root / path, content, mode);
    }
    [[nodiscard]] std::string read(const std::string& path) const { return readFile(root / path); }
    [[nodiscard]] bool has(const std::string& path) const
    {
        return fs::exists(fs::symlink_status(root / path));
    }

    void change(const HostChange& what, const std::function<int(const char*)>& call)
    {
        step = journal->begin(what);
        journal->end(step, call((root / what.path).c_str()) >= 0);
    }
    void write(const std::string& path, std::string_view content, mode_t mode = 0644)
    {
        change({has(path) ? Kind::Write : Kind::Create, path}, [&](const char* name) {
            const Fd file{open(name, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, mode)};
            if (file)
                writeAll(file.get(), content);
            return file.get();
        });
    }
    void makeFolder(const std::string& path)
    {
        change({Kind::Create, path}, [](const char* name) { return mkdir(name, 0755); });
    }
    void link(const std::string& path, const std::string& target)
    {
        change({Kind::Create, path},
               [&](const char* name) { return symlink(target.c_str(), name); });
    }
    void remove(const std::string& path) { change({Kind::Remove, path}, ::remove); }
    void setMode(const std::string& path, mode_t mode)
    {
        change({Kind::Attributes, path}, [&](const char* name) { return chmod(name, mode); });
    }
    void rename(const std::string& from, const std::string& to, bool exchange = false)
    {
        change({exchange ? Kind::Exchange : Kind::Rename, to, from}, [&](const char* name) {
            return renameat2(AT_FDCWD, (root / from).c_str(), AT_FDCWD, name,
                             exchange ? RENAME_EXCHANGE : 0);
        });
    }

    /// Each entry with its mode and content, a line each.
    [[nodiscard]] QString snapshot() const
    {
        QStringList lines;
        for (const auto& entry : fs::recursive_directory_iterator{root}) {
            Stat status{};
            lstat(entry.path().c_str(), &status);
            const std::string content = S_ISREG(status.st_mode) ? readFile(entry)
                                        : entry.is_symlink()    ? fs::read_symlink(entry).native()
                                                                : "";
            lines << QString::fromStdString(printable(entry.path().lexically_relative(root).native()
                                                      + ' ' + std::to_string(status.st_mode) + ' '
                                                      + content));
        }
        lines.sort();
        return lines.join('\n');
    }
};

} // namespace cordon::test
