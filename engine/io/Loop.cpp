#include "engine/io/Loop.h"

#include <utility> // Boost 1.81's awaitable.hpp needs it first.

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>

#include <fcntl.h>

#include <list>
#include <optional>

namespace cordon {

namespace asio = boost::asio;
using boost::system::error_code;

namespace {

void awaitSignal(asio::signal_set& signals, const Callback& callback)
{
    signals.async_wait([&signals, callback](const error_code& failure, int) {
        if (failure)
            return;
        awaitSignal(signals, callback);
        callback();
    });
}

} // namespace

struct Loop::State {
    asio::io_context context{1};
    asio::executor_work_guard<asio::io_context::executor_type> work{context.get_executor()};
    std::list<asio::signal_set> signals;
};

Loop::Loop() : m_state{std::make_unique<State>()}
{
    // A closed peer is an error to handle where the write is.
    std::signal(SIGPIPE, SIG_IGN);
}

Loop::~Loop() = default;

void Loop::run()
{
    m_state->context.run();
}

bool Loop::runUntil(const std::function<bool()>& done, Duration timeout)
{
    const auto deadline = std::chrono::steady_clock::now() + timeout;
    while (!done()) {
        if (m_state->context.run_one_until(deadline) == 0)
            return done();
    }
    return true;
}

void Loop::stop()
{
    m_state->context.stop();
}

void Loop::post(Callback callback)
{
    asio::post(m_state->context, std::move(callback));
}

void Loop::onSignal(int number, Callback callback)
{
    const Callback kept = std::move(callback);
    awaitSignal(m_state->signals.emplace_back(m_state->context, number), kept);
}

asio::io_context& Loop::context()
{
    return m_state->context;
}

struct Timer::State {
    asio::steady_timer timer;
    Callback callback;
    std::uint64_t generation = 0; // A wait that has already expired cannot be cancelled.
};

Timer::Timer(Loop& loop)
    : m_state{std::make_shared<State>(State{asio::steady_timer{loop.context()}, {}})}
{
}

Timer::~Timer() = default;

void Timer::start(Duration delay, Callback callback)
{
    m_state->callback = std::move(callback);
    m_state->timer.expires_after(delay);
    m_state->timer.async_wait(
        [weak = std::weak_ptr{m_state}, generation = ++m_state->generation](const error_code&) {
            auto state = weak.lock();
            if (!state || state->generation != generation)
                return;
            const Callback due = std::exchange(state->callback, {});
            state.reset();
            due();
        });
}

void Timer::cancel()
{
    ++m_state->generation;
    m_state->callback = {};
    m_state->timer.cancel();
}

bool Timer::active() const
{
    return static_cast<bool>(m_state->callback);
}

struct Watch::State {
    using Descriptor = asio::posix::stream_descriptor;

    Descriptor descriptor;
    /// A copy, only while a write waits: Asio never takes back its interest in writing, and the
    /// loop would wake each time that the peer reads.
    std::optional<Descriptor> forWriting;
    Callback readable;
    Callback writable;

    static void await(const std::shared_ptr<State>& self, Callback State::* slot, Callback callback)
    {
        if (std::exchange((*self).*slot, std::move(callback)))
            return;
        const auto fire = [weak = std::weak_ptr{self}, slot](const error_code&) {
            auto state = weak.lock();
            if (!state)
                return;
            if (slot == &State::writable)
                state->dropCopy();
            const Callback due = std::exchange((*state).*slot, {});
            state.reset();
            due();
        };
        if (slot == &State::readable) {
            self->descriptor.async_wait(Descriptor::wait_read, fire);
            return;
        }
        const int copy = fcntl(self->descriptor.native_handle(), F_DUPFD_CLOEXEC, 0);
        Descriptor& waiting = copy < 0
                                  ? self->descriptor
                                  : self->forWriting.emplace(self->descriptor.get_executor(), copy);
        waiting.async_wait(Descriptor::wait_write, fire);
    }

    void dropCopy()
    {
        if (forWriting)
            close(forWriting->release());
        forWriting.reset();
    }
};

Watch::Watch(Loop& loop, int descriptor)
    : m_state{std::make_shared<State>(State{{loop.context(), descriptor}, {}, {}, {}})}
{
    m_state->descriptor.native_non_blocking(true);
}

Watch::~Watch()
{
    m_state->dropCopy();
    m_state->descriptor.release();
}

void Watch::whenReadable(Callback callback)
{
    State::await(m_state, &State::readable, std::move(callback));
}

void Watch::whenWritable(Callback callback)
{
    State::await(m_state, &State::writable, std::move(callback));
}

struct Worker::State {
    State(Loop& owner, std::size_t threads) : loop{owner}, pool{threads} {}

    Loop& loop;
    asio::thread_pool pool;
    Lifetime lifetime;
};

Worker::Worker(Loop& loop, std::size_t threads) : m_state{std::make_unique<State>(loop, threads)} {}

Worker::~Worker()
{
    m_state->pool.join();
}

void Worker::run(Callback job, Done done)
{
    asio::post(m_state->pool, [&loop = m_state->loop, job = std::move(job),
                               done = m_state->lifetime.guard(std::move(done))]() mutable {
        std::optional<Error> failure;
        try {
            job();
        } catch (...) {
            failure = toError(std::current_exception());
        }
        loop.post([job = std::move(job), done = std::move(done), failure]() mutable {
            done(failure ? &*failure : nullptr);
        });
    });
}

} // namespace cordon
