#include "ui/widgets/LiveCall.h"

#include <QEvent>
#include <QTimer>
#include <QWidget>

#include <utility>

namespace cordon::ui {

LiveCall::LiveCall(QWidget* owner, EngineLink& link, QString method, Params params,
                   EngineLink::Done take)
    : QObject{owner}, m_owner{owner}, m_link{link}, m_method{std::move(method)},
      m_params{std::move(params)}, m_take{std::move(take)}, m_rest{new QTimer{this}},
      m_period{new QTimer{this}}
{
    m_rest->setSingleShot(true);
    m_rest->callOnTimeout(this, [this] {
        if (m_outdated)
            call();
    });
    m_period->callOnTimeout(this, &LiveCall::refresh);
    connect(&link, &EngineLink::cameUp, this, &LiveCall::restart);
    owner->installEventFilter(this);
}

LiveCall::LiveCall(QWidget* owner, EngineLink& link, QString method, EngineLink::Done take)
    : LiveCall{owner, link, std::move(method), [] { return QJsonObject{}; }, std::move(take)}
{
}

void LiveCall::restart()
{
    m_overtaken = m_calling;
    call();
}

void LiveCall::refresh()
{
    m_outdated = true;
    if (!m_rest->isActive())
        call();
}

void LiveCall::refreshEvery(std::chrono::milliseconds interval)
{
    m_period->setInterval(interval);
}

bool LiveCall::eventFilter(QObject*, QEvent* event)
{
    if (event->type() == QEvent::Show) {
        if (m_period->interval() > 0)
            m_period->start();
        restart();
    } else if (event->type() == QEvent::Hide) {
        m_period->stop();
    }
    return false;
}

void LiveCall::call()
{
    if (m_calling || !m_owner->isVisible() || !m_link.isUp())
        return;
    const std::optional<QJsonObject> params = m_params();
    m_outdated = false;
    if (!params)
        return;
    m_calling = true;
    m_taking.start();
    m_link.call(m_method, *params, this, [this](const Reply& reply) {
        m_calling = false;
        if (std::exchange(m_overtaken, false))
            return call();
        m_rest->start(std::chrono::milliseconds{std::max<qint64>(1000, 4 * m_taking.elapsed())});
        if (m_link.isUp())
            m_take(reply);
    });
}

} // namespace cordon::ui
