#pragma once

#include <QTimer>

#include <functional>
#include <utility>

namespace cordon::ui {

/// Does a thing at once when it is asked for, and then at most once in each interval.
class Throttle final {
public:
    /// `owner` has this as a member.
    Throttle(QObject* owner, std::chrono::milliseconds interval, std::function<void()> action)
        : m_action{std::move(action)}
    {
        m_rest.setSingleShot(true);
        m_rest.setInterval(interval);
        m_rest.callOnTimeout(owner, [this] {
            if (std::exchange(m_wanted, false))
                request();
        });
    }

    void request()
    {
        m_wanted = m_rest.isActive();
        if (!m_wanted) {
            m_rest.start();
            m_action();
        }
    }

private:
    std::function<void()> m_action;
    QTimer m_rest;
    bool m_wanted = false;
};

} // namespace cordon::ui
