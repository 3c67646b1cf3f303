#include "engine/ssh/HostSsh.h"
#include "engine/warden/MountServer.h"
#include "engine/warden/PlanAccess.h"
#include "engine/warden/Warden.h"
#include "engine/warden/WriteBudget.h"

#include <sys/stat.h>

#include <iostream>

int main(int argc, char** argv)
try {
    using namespace cordon;

    // For `cordon doctor`.
    if (argc == 2 && std::string_view{argv[1]} == "--check-confinement") {
        confine({});
        return 0;
    }
    if (argc == 2 && argv[1] == HostSsh::passSocketOption) {
        HostSsh::passSocket();
        return 0;
    }
    Plan plan = decodePlan(readAll(Fd{PlanFd}.get(), "the plan; only cordond starts a warden"));

    // The guest has applied its own mask to the modes that it asks for.
    umask(0);
    if (!plan.budgetFile.empty())
        plan.writeBudget = mapWriteBudget(plan.budgetFile);
    confine(accessFor(plan));

    Loop loop;
    if (argc > 1 && std::string_view{argv[1]} == "--mount") {
        MountServer server{loop, std::move(plan), Fd{DaemonListenerFd}, Fd{GuestLinkFd}};
        loop.run();
        return 0;
    }
    Warden warden{loop, std::move(plan), {Fd{DaemonListenerFd}, Fd{GuestLinkFd}, Fd{ConsoleFd}}};
    loop.run();
    return 0;
} catch (const std::exception& error) {
    std::cerr << "cordon-warden: " << error.what() << '\n';
    return 1;
}
