// The first process of the plain guest that starts are measured against: it loads the modules for
// its root and its channel, mounts the root, and answers.

#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <filesystem>
#include <set>

int main()
{
    namespace fs = std::filesystem;
    if (getpid() != 1)
        return 2;
    const std::set<std::string> unused{"crc16", "ext4",    "fuse",       "jbd2",          "mbcache",
                                       "tun",   "overlay", "virtio_pci", "virtio_balloon"};
    for (const fs::path& module :
         std::set<fs::path>{fs::directory_iterator{"/modules"}, fs::directory_iterator{}}) {
        if (!unused.contains(module.stem().string().substr(3)))
            syscall(SYS_finit_module, open(module.c_str(), O_RDONLY), "", 0);
    }
    mount("devtmpfs", "/dev", "devtmpfs", 0, nullptr);
    mkdir("/mnt", 0755);
    while (mount("/dev/vda", "/mnt", "erofs", MS_RDONLY, nullptr) != 0)
        usleep(1000);
    int port = -1;
    while (port < 0 && usleep(1000) == 0)
        port = std::max(open("/dev/vport0p1", O_RDWR), open("/dev/vport1p1", O_RDWR));
    if (write(port, "!", 1) == 1)
        pause();
}
