#pragma once

#include "ui/client/EngineLink.h"
#include "ui/models/Wording.h"

#include <QWidget>

class QBoxLayout;

namespace cordon::ui {

/// What a sandbox can reach, in plain sentences.
class ReachSummary final : public QWidget {
    Q_OBJECT
public:
    ReachSummary();

    /// `reply` is that of sandbox.access.
    void take(const Reply& reply);
    /// In place of the sentences.
    void remark(const QString& words);

private:
    void setLines(const QList<Status>& lines);

    QBoxLayout* m_lines;
    QStringList m_shown;
};

} // namespace cordon::ui
