#pragma once

#include <QLocalServer>
#include <QLockFile>

namespace cordon::ui {

/// One window for each engine.
class SingleInstance final : public QObject {
    Q_OBJECT
public:
    /// `folder` is the engine's own, which only the user can enter.
    explicit SingleInstance(const QString& folder);

    /// False if another window has the place. With `wake`, that one is then asked to show itself.
    /// Throws if it does not answer.
    [[nodiscard]] bool claim(bool wake);

signals:
    void woken();

private:
    QString m_socket;
    QLockFile m_lock;
    QLocalServer m_server;
};

} // namespace cordon::ui
