#pragma once

#include <QWidget>

namespace cordon::ui {

class EngineState;

/// The pending requests. It cannot allow anything: only the popup, with its safeguards, does.
class ApprovalsPage final : public QWidget {
    Q_OBJECT
public:
    explicit ApprovalsPage(EngineState& engine);

signals:
    void reviewWanted(const QString& approvalId);
};

} // namespace cordon::ui
