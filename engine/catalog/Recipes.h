#pragma once

#include "engine/sandbox/Sandboxes.h"
#include "engine/wire/Packet.h"

namespace cordon {

/// Makes the images that policies' recipes describe. The steps run as root in a microVM of their
/// own, under the project's policy, with its workspace read-only. That machine's disk is the
/// result: the host never reads what is on it.
class Recipes {
public:
    /// Becomes the sandboxes' followRecipe.
    explicit Recipes(Sandboxes& sandboxes);

private:
    struct Waiter {
        Progress progress;
        Worker::Done done;
    };
    struct Job {
        Image base;
        Path workspace;
        std::vector<Waiter> waiters;
        std::string sandboxId;
        std::optional<Stream> session;
        MessageReader packets{1 << 20};
        /// Not yet a whole line.
        std::string output;
        std::string lastStep;
    };

    void follow(const SandboxRecord& record, const std::shared_ptr<Prepared>& prepared,
                const Waiter& waiter);
    void begin(const std::string& digest, const std::string& request, const Policy::Recipe& recipe);
    void listen(const std::string& digest, Sandbox& sandbox);
    static void show(Job& job, std::string_view output);
    void store(const std::string& digest);
    void finish(const std::string& digest, const Error* failure);

    Sandboxes& m_sandboxes;
    std::map<std::string, Job> m_jobs;
    Lifetime m_lifetime;
};

} // namespace cordon
