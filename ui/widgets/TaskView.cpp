#include "ui/widgets/TaskView.h"

#include "ui/widgets/Parts.h"

#include <QEvent>
#include <QProgressBar>

namespace cordon::ui {

QWidget* busyBar()
{
    auto* bar = new QProgressBar;
    bar->setRange(0, 0);
    bar->setTextVisible(false);
    bar->setAccessibleName(TaskView::tr("Progress"));
    return bar;
}

TaskView::TaskView(const char* name, const EngineLink& link)
    : m_errand{link}, m_step{new Text}, m_end{dismissible(name)}
{
    m_step->setObjectName("taskStep");
    m_step->setWordWrap(false);
    QPushButton* cancel = pressing(button("cancelTask", tr("Cancel")), this, [this] {
        m_errand.cancel();
        refresh();
    });
    m_progress =
        frame("card", row(16, {Grow{holding(column(4, {m_step, busyBar()}))}, cancel}), 12);
    fill(this, column(0, {m_progress, m_end}), 0);
    m_end->installEventFilter(this);
    refresh();
}

void TaskView::run(const QString& step, const QString& method, const QJsonObject& params,
                   const EngineLink::Done& succeeded)
{
    m_step->setText(step);
    const auto done = [this, succeeded](const Reply& reply) {
        if (reply.ok())
            succeeded(reply);
        else
            fail(reply.error);
        refresh();
    };
    m_errand.start(method, params, done, [this](const QString& next) {
        m_step->setText(sentence(next).chopped(next.isEmpty() ? 0 : 1));
    });
    m_end->say({}, Token::Muted);
    refresh();
}

void TaskView::succeed(const QString& words)
{
    m_end->say(words, Token::Ok);
    refresh();
}

void TaskView::fail(const QString& words)
{
    m_end->say(words, Token::Danger);
    refresh();
}

bool TaskView::eventFilter(QObject*, QEvent* event)
{
    if (event->type() == QEvent::HideToParent)
        refresh();
    return false;
}

void TaskView::refresh()
{
    m_progress->setVisible(isRunning());
    setHidden(!isRunning() && m_end->text().isEmpty());
    emit runningChanged(isRunning());
}

} // namespace cordon::ui
