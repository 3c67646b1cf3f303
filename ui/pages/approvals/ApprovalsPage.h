#pragma once

#include "ui/pages/Context.h"

#include <QWidget>

class QComboBox;

namespace cordon::ui {

/// The inbox and its history. It cannot allow anything: only the popup, with its safeguards, does.
class ApprovalsPage final : public QWidget {
    Q_OBJECT
public:
    explicit ApprovalsPage(Context& context);

private:
    [[nodiscard]] QWidget* makeInbox();
    void list();
    void denyAll();

    Context& m_context;
    QComboBox* m_kind;
    /// The pending requests of that kind.
    ListModel<Approval> m_shown;
    Throttle m_listing;
};

} // namespace cordon::ui
