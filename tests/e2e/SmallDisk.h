#pragma once

#include <QTemporaryDir>

#include <sys/mount.h>

namespace cordon::test {

struct SmallDisk {
    SmallDisk() = default;
    Q_DISABLE_COPY_MOVE(SmallDisk)
    ~SmallDisk() { umount2(qPrintable(folder.path()), MNT_DETACH); }

    QTemporaryDir folder;
    bool mounted = mount("tmpfs", qPrintable(folder.path()), "tmpfs", 0, "size=16m,mode=700") == 0;
};

} // namespace cordon::test
