#pragma once

#include "engine/fleet/Placement.h"
#include "engine/fleet/Turnstile.h"
#include "engine/runtime/RemoteHost.h"

#include <list>

namespace cordon {

struct HostEntry {
    std::string name;
    std::string uri;
    Path folder;
    /// How many sandboxes may run there at once.
    unsigned capacity = 0;
};

/// Another computer that runs guests.
struct Host {
    Host(Loop& loop, HostEntry hostEntry)
        : entry{std::move(hostEntry)}, starts{loop, 2}, worker{loop, 4}
    {
    }

    HostEntry entry;
    RemoteHost remote{entry.uri, entry.folder};
    RemoteMachine microVms{remote, Board::MicroVm};
    RemoteMachine vms{remote, Board::Q35};
    Turnstile starts;
    /// Of its own, so that a host that does not answer delays nothing else.
    Worker worker;
};

/// The hosts that the user has added, in hosts.json. Calls belong to the loop's thread.
class Hosts {
public:
    /// A file that cannot be read leaves no hosts, and is never written.
    Hosts(Loop& loop, const Paths& paths);

    [[nodiscard]] const std::vector<Host*>& all() const { return m_listed; }
    /// Null if there is none.
    [[nodiscard]] Host* find(const std::string& name) const;
    /// Throws NotFound.
    [[nodiscard]] Host& require(const std::string& name) const;

    /// One that is not listed yet. Fills in what the entry leaves empty, and throws if it is wrong.
    [[nodiscard]] Host& draft(HostEntry entry);
    void add(Host& drafted);
    /// It stays valid, for the jobs that use it.
    void remove(const Host& host);

private:
    void requireNew(const HostEntry& entry) const;
    void store(std::vector<Host*> listed);

    Loop& m_loop;
    Path m_file;
    std::optional<Error> m_damage;
    std::list<Host> m_hosts;
    std::vector<Host*> m_listed;
};

} // namespace cordon
