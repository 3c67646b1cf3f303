#include "ui/pages/sandboxes/ActivityTab.h"

#include "ui/models/EventModel.h"
#include "ui/widgets/EventViews.h"
#include "ui/widgets/Parts.h"

namespace cordon::ui {

ActivityTab::ActivityTab(Context& context)
    : SandboxView{context}, m_events{new EventModel{context.engine, this}}
{
    Notice* error = dismissible("activityError");
    auto* table =
        new EventTable{"sandboxEvents", tr("Activity"), *m_events, EventTable::Scope::OneSandbox};
    QPushButton* more = pressing(button("inTimeline", tr("Search in the timeline"), "quiet"), this,
                                 [this, &context] {
                                     if (sandbox() != nullptr)
                                         emit context.go.toEvents({{"sandbox", sandbox()->name}});
                                 });
    fill(this, column(8, {error, Grow{table}, row(0, {Stretch{}, more})}), 0);
    connect(m_events, &EventModel::failed, this,
            [error](const QString& why) { error->say(why, Token::Danger); });
}

void ActivityTab::showEvent(QShowEvent*)
{
    switched();
}

void ActivityTab::switched()
{
    if (isVisible() && !sandboxId().isEmpty()
        && std::exchange(m_listed, sandboxId()) != sandboxId())
        m_events->show({{"sandbox", sandboxId()}});
}

} // namespace cordon::ui
