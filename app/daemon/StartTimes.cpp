#include "app/daemon/StartTimes.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/OrNull.h"
#include "engine/base/Process.h"
#include "engine/base/Sockets.h"
#include "engine/base/Text.h"
#include "engine/client/Client.h"

#include <thread>

namespace cordon {
namespace {

using Words = std::vector<std::string>;

class StartTimes {
public:
    StartTimes(const Paths& paths, int rounds, const Progress& progress)
        : m_engine{connectUnix(paths.apiSocket())}, m_rounds{rounds}, m_progress{progress}
    {
        makePrivateFolder(m_workspace);
    }
    StartTimes(const StartTimes&) = delete;
    StartTimes& operator=(const StartTimes&) = delete;
    ~StartTimes()
    {
        std::error_code ignored;
        std::filesystem::remove_all(m_workspace, ignored);
    }

    Json all()
    {
        const Json pool = m_engine.call("pool.status");
        // It builds what is missing, and tells the pool what to keep ready.
        m_progress("starting a first microVM");
        cordon({"run", "--name", m_name, "--host", "local", "--detach", "--", "sleep", "600"});
        Json rows = Json::array({row("exec", "exec in a running microVM", {"exec", m_name})});
        cordon({"rm", m_name});
        rows.push_back(pool.at("size") == 0 || pool.at("backend") != "qemu"
                           ? describe("pool", "microVM from the pool", {}, "the pool is off")
                           : row("pool", "microVM from the pool", {"run", "--host", "local"}));
        rows.push_back(row("cold", "microVM, cold", {"run", "--host", "local", "--cold"}));
        rows.push_back(row("container", "container", {"run", "--tier", "container"}));
        return {{"times", rows},
                {"isolation_level", m_engine.call("engine.status").at("isolation_level")}};
    }

private:
    void cordon(Words words) const
    {
        words.insert(words.begin(), siblingProgram("cordon"));
        runChecked("time a start", {.arguments = std::move(words), .folder = m_workspace});
    }

    /// So that no refill runs beside what is timed.
    void awaitFullPool()
    {
        constexpr int maxSteps = 300;
        for (int step = 0; step < maxSteps; ++step) {
            const Json pool = m_engine.call("pool.status");
            if (pool.at("ready") >= pool.at("size") || pool.at("backend") != "qemu")
                return;
            std::this_thread::sleep_for(std::chrono::milliseconds{100});
        }
    }

    Json row(const std::string& name, const std::string& title, Words words)
    {
        words.insert(words.end(), {"--", "true"});
        std::vector<double> times;
        m_progress("timing: " + title);
        try {
            for (int round = 0; round < m_rounds; ++round) {
                awaitFullPool();
                const auto start = std::chrono::steady_clock::now();
                cordon(words);
                const auto elapsed = std::chrono::steady_clock::now() - start;
                times.push_back(std::chrono::duration<double, std::milli>{elapsed}.count());
            }
        } catch (const Error& error) {
            return describe(name, title, {}, trimmed(split(error.what(), '\n').back()));
        }
        return describe(name, title, std::move(times), "");
    }

    static Json describe(const std::string& name, const std::string& title,
                         std::vector<double> times, const std::string& problem)
    {
        std::ranges::sort(times);
        const auto rank = [&times](std::size_t percent) {
            return times.empty()
                       ? Json{}
                       : Json(std::lround(times[(times.size() * percent + 99) / 100 - 1]));
        };
        return {{"name", name},          {"title", title},     {"runs", times.size()},
                {"median_ms", rank(50)}, {"p95_ms", rank(95)}, {"problem", orNull(problem)}};
    }

    Client m_engine;
    int m_rounds;
    const Progress& m_progress;
    std::string m_name = "bench-" + randomHex(3);
    Path m_workspace = std::filesystem::temp_directory_path() / ("cordon-" + m_name);
};

} // namespace

Json measureStartTimes(const Paths& paths, int rounds, const Progress& progress)
{
    if (rounds < 1 || rounds > 100)
        throw Error{ErrorCode::InvalidInput, "rounds must be from 1 to 100"};
    return StartTimes{paths, rounds, progress}.all();
}

} // namespace cordon
