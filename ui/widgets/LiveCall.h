#pragma once

#include "ui/client/EngineLink.h"

#include <QElapsedTimer>

#include <optional>

class QWidget;

namespace cordon::ui {

/// Keeps a widget's data fresh while it can be seen, and asks for nothing while it cannot. The call
/// is made whenever the widget is shown or the engine returns. One is under way at a time.
class LiveCall final : public QObject {
public:
    /// Empty if there is nothing to ask.
    using Params = std::function<std::optional<QJsonObject>()>;

    /// `take` is not told that the engine went away: the window says that.
    LiveCall(QWidget* owner, EngineLink& link, QString method, Params params,
             EngineLink::Done take);
    LiveCall(QWidget* owner, EngineLink& link, QString method, EngineLink::Done take);

    /// The question has changed, so an answer on its way is dropped.
    void restart();
    /// The answer may have changed. Between calls it rests a second, or longer if they are slow.
    void refresh();
    void refreshEvery(std::chrono::milliseconds interval);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void call();

    QWidget* m_owner;
    EngineLink& m_link;
    QString m_method;
    Params m_params;
    EngineLink::Done m_take;
    QTimer* m_rest;
    QTimer* m_period;
    QElapsedTimer m_taking;
    bool m_calling = false;
    bool m_outdated = false;
    bool m_overtaken = false;
};

} // namespace cordon::ui
