#include "engine/undo/Rehearsal.h"

#include "engine/base/Text.h"
#include "engine/files/Locks.h"
#include "engine/journal/Mirror.h"
#include "engine/undo/Review.h"

#include <fcntl.h>

#include <cstring>
#include <ranges>

namespace cordon {
namespace {

using Item = PendingShare::Item;

/// The locks read no other files, so the rest are left empty.
bool mayBeRead(const std::string& path)
{
    const std::string name = asciiLower(lastName(path));
    return name == ".git" || name == "commondir" || name.starts_with("config");
}

class Rehearsal {
public:
    Rehearsal(const PendingShare& pending, const Path& folder, const ShareLocks& locks)
        : m_pending{pending}, m_mirror{pending.host().root(), folder},
          m_view{pending.host().root(), m_mirror},
          m_locks{m_view, {locks.locked, locks.hidden}, locks.hooksPath, [](const Stat&) {
                      return false;
                  }}
    {
    }

    std::map<std::string, std::string> play(const std::set<std::string>& chosen)
    {
        for (const std::string& path : chosen | std::views::reverse)
            attempt(path, &Rehearsal::clear);
        // A .git file comes after the folder that it leads to.
        for (const bool pointers : {false, true}) {
            for (const std::string& path : chosen) {
                const bool isFile = m_pending.items().at(path).wanted.isFile();
                if ((isFile && lastName(path) == ".git") == pointers)
                    attempt(path, &Rehearsal::make);
            }
        }
        return std::move(m_refused);
    }

private:
    struct Refused {
        Protected reason;
    };

    void attempt(const std::string& path, void (Rehearsal::*step)(const std::string&, const Item&))
    {
        try {
            (this->*step)(path, m_pending.items().at(path));
        } catch (const Refused& refused) {
            m_refused.try_emplace(path, "as things stand on the host, the path is "
                                            + nameOf(refused.reason.protection) + " ("
                                            + refused.reason.rule + ')');
        } catch (const Errno& failure) {
            m_refused.try_emplace(path, std::string{"the locks cannot check it: "}
                                            + std::strerror(failure.number));
        }
    }

    static void enforce(const Locks::Ruling& ruling)
    {
        if (ruling.refusal && !ruling.mayStage)
            throw Refused{*ruling.refusal};
    }

    /// The folder in which the path's entry can come and go.
    Fd take(const std::string& path)
    {
        m_mirror.takeHollow(path);
        Fd folder = m_view.host().openFolder(parentPath(path));
        if ((statusOf(folder).st_mode & S_IRWXU) != S_IRWXU)
            orErrno(chmod(procPath(folder).c_str(), S_IRWXU));
        return folder;
    }

    void clear(const std::string& path, const Item& item)
    {
        if (!item.actual.exists()
            || (item.wanted.exists() && item.wanted.isFolder() == item.actual.isFolder()))
            return;
        enforce(m_locks.checkRemove(path));
        orErrno(unlinkat(take(path).get(), std::string{lastName(path)}.c_str(),
                         item.actual.isFolder() ? AT_REMOVEDIR : 0));
    }

    void make(const std::string& path, const Item& item)
    {
        const FileState& wanted = item.wanted;
        if (!wanted.exists())
            return;
        if (wanted.isFolder() && item.actual.isFolder())
            return enforce(m_locks.checkAttributes(path, item.actual.mode, wanted.mode));
        const Locks::Ruling ruling = m_locks.checkCreate(path, wanted.mode & S_IFMT);
        enforce(ruling);
        std::string content = wanted.target;
        if (wanted.isFile() && (ruling.inspect || mayBeRead(path)))
            content = readAt(openRegular(m_pending.mirror(), path, O_RDONLY), 0,
                             std::min<std::uint64_t>(wanted.size, Locks::maxInspectedBytes + 1));
        if (ruling.inspect)
            enforce({m_locks.inspect(path, content)});

        const Fd folder = take(path);
        const std::string name{lastName(path)};
        unlinkat(folder.get(), name.c_str(), 0);
        if (wanted.isFolder())
            orErrno(mkdirat(folder.get(), name.c_str(), S_IRWXU));
        else if (wanted.isFile() || S_ISLNK(wanted.mode))
            placeEntry(folder, name, {.st_mode = (wanted.mode & S_IFMT) | 0600}, content);
        else
            orErrno(mknodat(folder.get(), name.c_str(), S_IFIFO | 0600, 0));
    }

    const PendingShare& m_pending;
    Mirror m_mirror;
    View m_view;
    Locks m_locks;
    std::map<std::string, std::string> m_refused;
};

} // namespace

std::map<std::string, std::string> rehearse(const UndoRecord& record, std::size_t share,
                                            const PendingShare& pending,
                                            const std::set<std::string>& chosen)
{
    const Path folder = reviewScratch(record);
    Mirror::prepare(folder, {});
    auto refused = Rehearsal{pending, folder, loadShareLocks(record, share)}.play(chosen);
    removeTree(folder);
    return refused;
}

} // namespace cordon
