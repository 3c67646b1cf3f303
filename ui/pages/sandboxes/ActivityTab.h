#pragma once

#include "ui/pages/sandboxes/SandboxView.h"

namespace cordon::ui {

class EventModel;

/// A sandbox's events, live.
class ActivityTab final : public SandboxView {
    Q_OBJECT
public:
    explicit ActivityTab(Context& context);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void switched() override;

    EventModel* m_events;
    QString m_listed;
};

} // namespace cordon::ui
