#pragma once

#include "engine/runtime/Handles.h"
#include "engine/runtime/Libvirt.h"

#include <functional>

namespace cordon {

/// The files in one folder of another computer, as a storage pool of its libvirt. Calls block, and
/// throw Error{Hypervisor}.
class Volumes {
public:
    /// Makes the folder and the pool, if they are missing.
    Volumes(Libvirt& libvirt, const std::string& pool, const Path& folder);

    [[nodiscard]] std::vector<std::string> names() const;
    [[nodiscard]] bool has(const std::string& name) const;
    /// Replaces any of that name. Holes do not travel.
    void upload(const Path& file, const std::string& name) const;
    /// An empty one.
    void touch(const std::string& name) const;
    void download(const std::string& name, const Path& file) const;
    /// One that is missing is no error.
    void remove(const std::string& name) const;
    /// With all its files, and the folder.
    void removeAll() const;

private:
    [[nodiscard]] virt::Volume create(const std::string& name, std::uintmax_t bytes) const;

    std::shared_ptr<virConnect> m_connection;
    virt::StoragePool m_pool;
};

} // namespace cordon
