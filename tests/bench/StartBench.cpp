// Run by tests/bench/start, which says what is measured.

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Sockets.h"
#include "engine/base/Text.h"
#include "engine/runtime/Machine.h"

#include <fmt/format.h>
#include <poll.h>

#include <iostream>
#include <thread>

namespace {

using namespace cordon;
using namespace std::chrono_literals;
using Words = std::vector<std::string>;

std::string run(Words words)
{
    const std::string action = "run " + join(words, " ");
    return runChecked(action, {.arguments = std::move(words)});
}

/// Proportional set size, in MiB, of the processes whose command line has each of these.
double memoryOf(const Words& marks)
{
    double total = 0;
    for (const auto& entry : std::filesystem::directory_iterator{"/proc"}) {
        try {
            const std::string line = readFile(entry.path() / "cmdline");
            if (std::ranges::all_of(marks, [&](const auto& mark) {
                    return line.find(mark) != std::string::npos;
                })) {
                const std::string sums = readFile(entry.path() / "smaps_rollup");
                total += std::stod(sums.substr(sums.find("Pss:") + 4)) / 1024;
            }
        } catch (const Error&) {
            continue;
        }
    }
    return total;
}

/// A microvm of Cordon's kernel, root, memory and processors, with nothing tuned.
class PlainGuest {
public:
    PlainGuest() : m_host{m_paths}, m_image{findImage(Paths::fromEnvironment()).value()}
    {
        writeFile(m_folder / "initrd",
                  readFile(m_image.modules, 256 << 20) + readFile(PLAIN_INIT ".cpio", 256 << 20));
        std::ignore = m_host.qemu.versions();
    }
    PlainGuest(const PlainGuest&) = delete;
    PlainGuest& operator=(const PlainGuest&) = delete;
    ~PlainGuest() { end(); }

    void boot()
    {
        m_host.qemu.create(xml(), false);
        const Fd link = connectUnix(m_folder / "plain.sock");
        pollfd state{link.get(), POLLIN, 0};
        if (poll(&state, 1, 60'000) != 1 || state.revents != POLLIN)
            throw Error{ErrorCode::Hypervisor, "the plain guest did not answer"};
    }
    void end() { m_host.qemu.destroy(m_name); }
    [[nodiscard]] double memory() const { return memoryOf({"qemu-system", m_name}); }

private:
    [[nodiscard]] std::string xml() const
    {
        const bool emulated = m_host.noKvm.has_value();
        return fmt::format(
            R"(<domain type='{}'><name>{}</name><memory unit='GiB'>4</memory><vcpu>2</vcpu>
            <os><type arch='x86_64' machine='microvm'>hvm</type><kernel>{}</kernel>
            <initrd>{}/initrd</initrd><cmdline>rdinit=/PlainInit {}</cmdline></os>
            <features><acpi/></features><cpu mode='{}'/><devices>
            <disk type='file'><driver name='qemu' type='raw'/><source file='{}'/><readonly/>
            <target dev='vda' bus='virtio'/><address type='virtio-mmio'/></disk>
            <controller type='usb' model='none'/><memballoon model='none'/>
            <controller type='virtio-serial'><address type='virtio-mmio'/></controller>
            <channel type='unix'><source mode='bind' path='{}/plain.sock'/>
            <target type='virtio' name='plain'/></channel></devices></domain>)",
            emulated ? "qemu" : "kvm", m_name, m_image.kernel.string(), m_folder.string(),
            emulated ? fmt::format("tsc=reliable tsc_early_khz={}", counterKilohertz()) : "",
            emulated ? "maximum" : "host-passthrough", m_image.root.string(), m_folder.string());
    }

    Paths m_paths = Paths::under(Paths::fromEnvironment().data.parent_path() / "plain");
    Path m_folder = m_paths.socketFolder();
    std::string m_name = "plain-" + randomHex(4);
    LocalHost m_host;
    Image m_image;
};

class Bench {
public:
    void measureTimes(int rounds)
    {
        run({"cordon", "pool", "--size", "2"});
        run({"cordon", "run", "--name", "running", "--detach", "--", "sleep", "infinity"});
        // The first round only fills caches.
        for (int round = 0; round <= rounds; ++round) {
            if (round == 1)
                m_times.clear();
            time("plain", [this] { m_plain.boot(); });
            m_plain.end();
            timeCommand("srt", {"srt"});
            timeCommand("pool", {"cordon", "run", "--"});
            timeCommand("cold", {"cordon", "run", "--cold", "--"});
            timeCommand("container", {"cordon", "run", "--tier", "container", "--"});
            timeCommand("exec", {"cordon", "exec", "running", "--"});
        }
        run({"cordon", "rm", "running"});
        fmt::print("{:28}{:>10}{:>10}\n", "", "median", "p95");
        for (const char* name : {"plain", "srt", "pool", "cold", "container", "exec"})
            fmt::print("{:28}{:7.0f} ms{:7.0f} ms\n", name, rank(name, 50), rank(name, 95));
        compareTimes("pool", "plain", 1.0 / 15);
        compareTimes("pool", "srt", 0.5);
        compareTimes("cold", "plain", 0.75);
        compareTimes("container", "srt", 0.15);
        compareTimes("exec", "srt", 0.15);
    }

    /// Each alone, so that neither shares a page with another machine.
    void measureMemory()
    {
        constexpr auto settling = 15s;
        run({"cordon", "pool", "--size", "0"});
        run({"cordon", "run", "--name", "idle-bench", "--detach", "--", "sleep", "infinity"});
        std::this_thread::sleep_for(settling);
        const double machine = memoryOf({"qemu-system", Paths::fromEnvironment().data.string()});
        const double warden = memoryOf({"cordon-warden", "idle-bench"});
        run({"cordon", "rm", "idle-bench"});
        m_plain.boot();
        std::this_thread::sleep_for(settling);
        const double plain = m_plain.memory();
        fmt::print("idle memory: {:.0f} MiB and a warden of {:.0f} MiB; plain {:.0f} MiB\n",
                   machine, warden, plain);
        judge("memory / plain", (machine + warden) / plain, 0.75);
    }

private:
    static void judge(const std::string& what, double ratio, double target)
    {
        fmt::print("{:28}{:10.3f}  target {:.3f}  {}\n", what, ratio, target,
                   ratio <= target ? "met" : "MISSED");
    }

    void compareTimes(const std::string& ours, const std::string& baseline, double target)
    {
        judge(ours + " / " + baseline, rank(ours, 50) / rank(baseline, 50), target);
    }

    double rank(const std::string& name, std::size_t percent)
    {
        std::vector<double>& times = m_times.at(name);
        std::ranges::sort(times);
        return times.at((times.size() * percent + 99) / 100 - 1);
    }

    /// Waits until the pool is full and the last machine is gone, so that nothing runs beside it.
    void time(const std::string& name, const std::function<void()>& work)
    {
        for (Json pool; pool.is_null() || pool.at("ready") != pool.at("size");) {
            std::this_thread::sleep_for(500ms);
            pool = parseJson(run({"cordon", "pool", "--json"}));
        }
        // Memory that was freed a moment ago is cheaper to take, which would favour whichever
        // boot follows another.
        if (name == "plain" || name == "cold")
            std::this_thread::sleep_for(5s);
        const auto start = std::chrono::steady_clock::now();
        work();
        const auto elapsed = std::chrono::steady_clock::now() - start;
        m_times[name].push_back(std::chrono::duration<double, std::milli>{elapsed}.count());
    }

    void timeCommand(const std::string& name, Words words)
    {
        words.emplace_back("true");
        time(name, [&words] { run(words); });
    }

    PlainGuest m_plain;
    std::map<std::string, std::vector<double>> m_times;
};

} // namespace

int main(int argc, char** argv)
try {
    const Words arguments{argv + 1, argv + argc};
    Bench bench;
    if (arguments.at(0) != "memory")
        bench.measureTimes(std::stoi(arguments.at(1)));
    if (arguments.at(0) != "time")
        bench.measureMemory();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
