#include "engine/guest/SyscallFilter.h"

#include "engine/base/Error.h"
#include "engine/base/Files.h"
#include "engine/base/MemoryFile.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <array>
#include <memory>

namespace cordon::guest {
namespace {

using Needs = WriteCall::Needs;

constexpr std::array calls{
    WriteCall{SYS_open, "write", Needs::Nothing, -1, 0, 1},
    WriteCall{SYS_openat, "write", Needs::Nothing, 0, 1, 2},
    WriteCall{SYS_creat, "write", Needs::Nothing, -1, 0},
    WriteCall{SYS_truncate, "write", Needs::Present, -1, 0},
    WriteCall{SYS_mknod, "write", Needs::Absent, -1, 0},
    WriteCall{SYS_mknodat, "write", Needs::Absent, 0, 1},
    WriteCall{SYS_mkdir, "mkdir", Needs::Absent, -1, 0},
    WriteCall{SYS_mkdirat, "mkdir", Needs::Absent, 0, 1},
    WriteCall{SYS_unlink, "delete", Needs::Present, -1, 0},
    WriteCall{SYS_unlinkat, "delete", Needs::Present, 0, 1},
    WriteCall{SYS_rmdir, "delete", Needs::Present, -1, 0},
    WriteCall{SYS_rename, "rename", Needs::Nothing, -1, 0, -1, -1, 1},
    WriteCall{SYS_renameat, "rename", Needs::Nothing, 0, 1, -1, 2, 3},
    WriteCall{SYS_renameat2, "rename", Needs::Nothing, 0, 1, -1, 2, 3},
    WriteCall{SYS_link, "link", Needs::Absent, -1, 1},
    WriteCall{SYS_linkat, "link", Needs::Absent, 2, 3},
    WriteCall{SYS_symlink, "link", Needs::Absent, -1, 1},
    WriteCall{SYS_symlinkat, "link", Needs::Absent, 1, 2},
    WriteCall{SYS_chmod, "chmod", Needs::Present, -1, 0},
    WriteCall{SYS_fchmodat, "chmod", Needs::Present, 0, 1},
    WriteCall{SYS_chown, "chmod", Needs::Present, -1, 0},
    WriteCall{SYS_lchown, "chmod", Needs::Present, -1, 0},
    WriteCall{SYS_fchownat, "chmod", Needs::Present, 0, 1},
};

constexpr std::array refusedInContainers{
    SYS_mount,
    SYS_umount2,
    SYS_pivot_root,
    SYS_unshare,
    SYS_setns,
    SYS_fsopen,
    SYS_open_tree,
    SYS_move_mount,
    SYS_bpf,
    SYS_keyctl,
    SYS_add_key,
    SYS_request_key,
    SYS_userfaultfd,
    SYS_syslog,
    SYS_open_by_handle_at,
    SYS_perf_event_open,
    SYS_io_uring_setup,
    SYS_init_module,
    SYS_finit_module,
    SYS_sched_setaffinity,
};

class Rules {
public:
    void add(std::uint32_t action, long call, std::initializer_list<scmp_arg_cmp> conditions = {})
    {
        require(seccomp_rule_add_array(context.get(), action, static_cast<int>(call),
                                       static_cast<unsigned>(conditions.size()),
                                       conditions.begin()));
    }

    static void require(int result)
    {
        errno = -result;
        checked(result, "build the system call filter");
    }

    std::unique_ptr<void, decltype(&seccomp_release)> context{seccomp_init(SCMP_ACT_ALLOW),
                                                              seccomp_release};
};

scmp_arg_cmp hasBit(int argument, scmp_datum_t bit)
{
    return {static_cast<unsigned>(argument), SCMP_CMP_MASKED_EQ, bit, bit};
}

void addContainerRules(Rules& rules)
{
    for (const long call : refusedInContainers)
        rules.add(SCMP_ACT_ERRNO(EPERM), call);
    rules.add(SCMP_ACT_ERRNO(EPERM), SYS_clone, {hasBit(0, CLONE_NEWUSER)});
    // For the ProcessGuard.
    rules.add(SCMP_ACT_NOTIFY, SYS_clone, {{0, SCMP_CMP_MASKED_EQ, CLONE_NEWUSER, 0}});
    for (const long call : {SYS_fork, SYS_vfork})
        rules.add(SCMP_ACT_NOTIFY, call);
    // Its flags lie in memory, out of the filter's sight. The C library then uses clone.
    rules.add(SCMP_ACT_ERRNO(ENOSYS), SYS_clone3);
    // The one socket family that a network namespace does not contain.
    rules.add(SCMP_ACT_ERRNO(EAFNOSUPPORT), SYS_socket,
              {{0, SCMP_CMP_MASKED_EQ, 0xffffffff, AF_VSOCK}});
}

} // namespace

std::span<const WriteCall> writeCalls()
{
    return calls;
}

SyscallFilter::SyscallFilter(bool container)
{
    Rules rules;
    for (const long call : {SYS_execve, SYS_execveat, SYS_connect})
        rules.add(SCMP_ACT_NOTIFY, call);
    for (const WriteCall& call : calls) {
        if (call.openFlags < 0) {
            rules.add(SCMP_ACT_NOTIFY, call.number);
            continue;
        }
        for (const int flag : {O_WRONLY, O_RDWR, O_CREAT})
            rules.add(SCMP_ACT_NOTIFY, call.number,
                      {hasBit(call.openFlags, static_cast<scmp_datum_t>(flag))});
    }
    if (container)
        addContainerRules(rules);
    Rules::require(seccomp_attr_set(rules.context.get(), SCMP_FLTATR_ACT_BADARCH,
                                    container ? SCMP_ACT_KILL_PROCESS : SCMP_ACT_ALLOW));

    const Fd exported = memoryFile();
    Rules::require(seccomp_export_bpf(rules.context.get(), exported.get()));
    lseek(exported.get(), 0, SEEK_SET);
    m_program = readAll(exported.get(), "the system call filter");
}

Fd SyscallFilter::install() const
{
    // libseccomp 2.5 cannot ask for the second flag, without which signals interrupt the calls.
    const sock_fprog program{static_cast<unsigned short>(m_program.size() / sizeof(sock_filter)),
                             reinterpret_cast<sock_filter*>(const_cast<char*>(m_program.data()))};
    const long listener = syscall(
        SYS_seccomp, SECCOMP_SET_MODE_FILTER,
        SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, &program);
    return Fd{static_cast<int>(checked(listener, "install the system call filter"))};
}

} // namespace cordon::guest
