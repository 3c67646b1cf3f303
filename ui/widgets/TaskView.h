#pragma once

#include "ui/client/Errand.h"

#include <QWidget>

class QProgressBar;

namespace cordon::ui {

class Notice;
class Text;

/// A long call: its step and Cancel while it runs, and then how it ended. Hidden while it has
/// nothing to show.
class TaskView final : public QWidget {
    Q_OBJECT
public:
    /// `name` is that of the notice of its end.
    TaskView(const char* name, const EngineLink& link);

    /// `succeeded` may say() more.
    void run(const QString& step, const QString& method, const QJsonObject& params,
             const EngineLink::Done& succeeded);
    void succeed(const QString& words);
    void fail(const QString& words);
    [[nodiscard]] bool isRunning() const { return m_errand.isRunning(); }

signals:
    void runningChanged(bool running);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void refresh();

    Errand m_errand;
    Text* m_step;
    QWidget* m_progress;
    Notice* m_end;
};

/// Shows that something goes on, for an unknown time.
[[nodiscard]] QWidget* busyBar();

} // namespace cordon::ui
