#pragma once

// The event loop and what waits on it. Asio stays behind these classes because its headers take
// seconds to compile. Unless marked, a call belongs to the loop's thread. A callback never runs
// once its owner is destroyed, and may destroy its owner.

#include "engine/base/Error.h"
#include "engine/base/Time.h"

#include <functional>
#include <memory>

namespace boost::asio {
class io_context;
} // namespace boost::asio

namespace cordon {

using Callback = std::function<void()>;

class Loop {
public:
    Loop();
    ~Loop();

    /// Until stop(). An exception from a callback leaves through here; run() may be called again.
    void run();
    /// Runs callbacks until `done` holds or the time is up. Returns whether it holds.
    bool runUntil(const std::function<bool()>& done, Duration timeout);
    void stop();
    /// From any thread.
    void post(Callback callback);
    void onSignal(int number, Callback callback);

    [[nodiscard]] boost::asio::io_context& context();

private:
    struct State;
    std::unique_ptr<State> m_state;
};

class Timer {
public:
    explicit Timer(Loop& loop);
    Timer(const Timer&) = delete;
    Timer& operator=(const Timer&) = delete;
    ~Timer();

    /// Replaces any earlier wait.
    void start(Duration delay, Callback callback);
    void cancel();
    [[nodiscard]] bool active() const;

private:
    struct State;
    std::shared_ptr<State> m_state;
};

/// Waits on a descriptor, which it makes non-blocking and which must outlive it.
class Watch {
public:
    Watch(Loop& loop, int descriptor);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

    /// Each fires once, and replaces an earlier callback of its kind.
    void whenReadable(Callback callback);
    void whenWritable(Callback callback);

private:
    struct State;
    std::shared_ptr<State> m_state;
};

/// Lets a callback that is stored elsewhere find out whether its object still exists.
class Lifetime {
public:
    Lifetime() = default;
    Lifetime(const Lifetime&) = delete;
    Lifetime& operator=(const Lifetime&) = delete;
    ~Lifetime() = default;

    [[nodiscard]] std::weak_ptr<void> token() const { return m_token; }

    /// A callback that does nothing once this object is gone.
    template <typename Function>
    [[nodiscard]] auto guard(Function function) const
    {
        return [alive = token(), function = std::move(function)](auto&&... arguments) mutable {
            if (!alive.expired())
                function(std::forward<decltype(arguments)>(arguments)...);
        };
    }

private:
    std::shared_ptr<void> m_token = std::make_shared<char>();
};

/// Threads for blocking calls. With one thread, jobs run in order.
class Worker {
public:
    /// Null on success.
    using Done = std::function<void(const Error* failure)>;

    Worker(Loop& loop, std::size_t threads);
    /// Waits for every job; their `done` callbacks no longer run.
    ~Worker();

    /// `job` runs on a worker thread, then `done` on the loop's, where both are destroyed.
    void run(Callback job, Done done);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace cordon
