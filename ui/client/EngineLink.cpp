#include "ui/client/EngineLink.h"

#include "ui/client/EngineWords.h"
#include "ui/client/Records.h"

#include <QDeadlineTimer>
#include <QJsonDocument>
#include <QLocalSocket>
#include <QThread>
#include <QTimer>

#include <memory>
#include <utility>

namespace cordon::ui {

Reply Reply::from(const QJsonObject& message)
{
    Reply reply{.result = message["result"].toObject()};
    if (!message.contains("result")) {
        const QString words = message["error"]["message"].toString();
        reply.error = words.isEmpty() ? EngineLink::tr("The engine refused.") : sentence(words);
    }
    return reply;
}

QByteArray requestLine(qint64 id, const QString& method, const QJsonObject& params)
{
    const QJsonObject request{
        {"jsonrpc", "2.0"}, {"id", id}, {"method", method}, {"params", params}};
    return QJsonDocument{request}.toJson(QJsonDocument::Compact) + '\n';
}

EngineLink::EngineLink(QString socketPath, Starter starter)
    : m_socketPath{std::move(socketPath)}, m_starter{std::move(starter)},
      m_socket{new QLocalSocket{this}}, m_redial{new QTimer{this}}, m_readRest{new QTimer{this}}
{
    m_readRest->setSingleShot(true);
    connect(m_readRest, &QTimer::timeout, this, &EngineLink::read);
    m_redial->setSingleShot(true);
    m_redial->setInterval(std::chrono::milliseconds{500});
    connect(m_redial, &QTimer::timeout, this, &EngineLink::dial);
    connect(m_socket, &QLocalSocket::connected, this, &EngineLink::greet);
    connect(m_socket, &QLocalSocket::readyRead, this, &EngineLink::read);
    connect(m_socket, &QLocalSocket::stateChanged, this, [this](auto state) {
        if (state == QLocalSocket::UnconnectedState)
            lose();
    });
}

EngineLink::~EngineLink()
{
    m_socket->disconnect(this);
    if (m_starting != nullptr)
        m_starting->wait();
}

void EngineLink::start()
{
    if (m_state != State::Down)
        return;
    m_redial->stop();
    m_failure.clear();
    const auto failure = std::make_shared<QString>();
    m_starting = QThread::create([starter = m_starter, failure] {
        try {
            starter();
        } catch (const std::exception& error) {
            *failure = sentence(QString::fromUtf8(error.what()));
        }
    });
    m_starting->setParent(this);
    connect(m_starting, &QThread::finished, this, [this, failure] {
        std::exchange(m_starting, nullptr)->deleteLater();
        m_failure = *failure;
        dial();
    });
    m_starting->start();
    setState(State::Starting);
}

void EngineLink::call(const QString& method, const QJsonObject& params, QObject* context, Done done,
                      Progress progress)
{
    if (m_socket->state() != QLocalSocket::ConnectedState) {
        QTimer::singleShot(0, context, [done = std::move(done)] {
            done({.error = tr("The engine is not running.")});
        });
        return;
    }
    m_calls[++m_lastId] = {context, std::move(done), std::move(progress)};
    m_socket->write(requestLine(m_lastId, method, params));
}

void EngineLink::dial()
{
    if (m_socket->state() == QLocalSocket::UnconnectedState)
        m_socket->connectToServer(m_socketPath);
}

void EngineLink::greet()
{
    call("engine.hello", {{"window", true}}, this, [this](const Reply& hello) {
        if (!hello.ok())
            return m_socket->abort();
        call("events.subscribe", {}, this, [this](const Reply& subscription) {
            if (!subscription.ok())
                return m_socket->abort();
            m_failure.clear();
            setState(State::Up);
            emit cameUp();
        });
    });
}

void EngineLink::lose()
{
    if (m_starting == nullptr) {
        setState(State::Down);
        m_redial->start();
    }
    for (const auto& [id, open] : std::exchange(m_calls, {})) {
        if (open.context)
            open.done({.error = tr("The engine stopped before it answered.")});
    }
}

void EngineLink::read()
{
    // A burst of events must leave the window its turn.
    const QDeadlineTimer turn{std::chrono::milliseconds{2}, Qt::PreciseTimer};
    while (m_socket->canReadLine()) {
        if (turn.hasExpired())
            return m_readRest->start(0);
        dispatch(QJsonDocument::fromJson(m_socket->readLine()).object());
    }
}

void EngineLink::dispatch(const QJsonObject& message)
{
    const QString method = message["method"].toString();
    const QJsonObject params = message["params"].toObject();
    if (method == "progress") {
        const auto found = m_calls.find(params["request"].toInteger());
        if (found != m_calls.end() && found->second.context && found->second.progress)
            found->second.progress(inert(localReason(params["step"].toString())));
        return;
    }
    if (!method.isEmpty()) {
        emit notified(method, params);
        return;
    }
    const auto open = m_calls.extract(message["id"].toInteger());
    if (!open.empty() && open.mapped().context)
        open.mapped().done(Reply::from(message));
}

void EngineLink::setState(State state)
{
    if (isUp() && state != State::Up)
        m_lostAt = QDateTime::currentDateTime();
    if (std::exchange(m_state, state) != state)
        emit stateChanged();
}

} // namespace cordon::ui
