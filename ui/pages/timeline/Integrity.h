#pragma once

#include "ui/client/Errand.h"
#include "ui/pages/Context.h"

#include <QWidget>

class QPushButton;

namespace cordon::ui {

class Badge;

/// Whether the log was found intact, and when. A small log is checked as soon as this is seen.
class Integrity final : public QWidget {
    Q_OBJECT
public:
    explicit Integrity(Context& context);

signals:
    /// The whole verdict, when the user asked for it or it is bad.
    void judged(const QString& words, cordon::ui::Token tone);

private:
    void verify(bool asked);
    void showVerdict(const Reply& reply, bool asked);
    void showUnchecked();

    Errand m_errand;
    Badge* m_state;
    QPushButton* m_verify;
    bool m_tried = false;
};

} // namespace cordon::ui
