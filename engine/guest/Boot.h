#pragma once

#include "engine/base/Fd.h"

#include <string>

namespace cordon::guest {

/// Where either kind of start leaves the parts of the guest's root.
constexpr const char* systemFolder = "/mnt/system";
constexpr const char* diskFolder = "/mnt/disk";
constexpr const char* agentFolder = "/mnt/agent";
constexpr const char* layerFolder = "/mnt/layer";

/// What the host said on the kernel's command line, as cordon_`name`. Empty if nothing.
[[nodiscard]] std::string bootSetting(const std::string& name);

/// As a machine's first process: loads the drivers and mounts the disks. Returns the link.
[[nodiscard]] Fd bootMachine();

/// As a container's first process, whose folders are in place. Returns the link.
[[nodiscard]] Fd enterContainer();

/// mount(2), after making the mount point. Throws.
void mountAt(const char* source, const char* target, const char* type, unsigned long flags,
             const char* options = nullptr);

} // namespace cordon::guest
