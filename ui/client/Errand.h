#pragma once

#include "ui/client/EngineLink.h"

namespace cordon::ui {

/// One long call at a time, on a connection of its own. Closing that connection is what makes the
/// engine give the work up.
class Errand final {
public:
    explicit Errand(const EngineLink& link) : m_link{link} {}
    Errand(const Errand&) = delete;
    Errand& operator=(const Errand&) = delete;
    ~Errand() { cancel(); }

    /// Cancels the call before it. `done` runs later, and not at all after cancel().
    void start(const QString& method, const QJsonObject& params, const EngineLink::Done& done,
               const EngineLink::Progress& progress = {});
    void cancel();
    [[nodiscard]] bool isRunning() const { return m_socket != nullptr; }

private:
    const EngineLink& m_link;
    QLocalSocket* m_socket = nullptr;
};

} // namespace cordon::ui
