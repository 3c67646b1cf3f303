#pragma once

#include "engine/io/Loop.h"

#include <deque>

namespace cordon {

/// Lets a few through at a time, in the order in which they came.
class Turnstile {
public:
    /// The next may pass once every copy is dropped, on the loop's thread.
    using Pass = std::shared_ptr<void>;

    Turnstile(Loop& loop, std::size_t width) : m_loop{loop}, m_width{width} {}

    /// `onTurn` runs at once if there is room.
    void join(std::function<void(Pass)> onTurn)
    {
        m_queue.push_back(std::move(onTurn));
        admit();
    }
    [[nodiscard]] std::size_t inside() const { return m_inside; }
    [[nodiscard]] std::size_t waiting() const { return m_queue.size(); }
    [[nodiscard]] bool isFull() const { return m_inside >= m_width; }

private:
    void admit()
    {
        while (!isFull() && !m_queue.empty()) {
            const auto onTurn = std::move(m_queue.front());
            m_queue.pop_front();
            ++m_inside;
            onTurn(Pass{this, m_lifetime.guard([this](void*) {
                            --m_inside;
                            m_loop.post(m_lifetime.guard([this] { admit(); }));
                        })});
        }
    }

    Loop& m_loop;
    std::size_t m_width;
    std::size_t m_inside = 0;
    std::deque<std::function<void(Pass)>> m_queue;
    Lifetime m_lifetime;
};

} // namespace cordon
