#pragma once

#include "ui/client/EngineLink.h"

#include <QWidget>

namespace cordon::ui {

class DiffView;
class EmptyState;
class LiveCall;
class Notice;
class Text;

/// One change, with its diff.
class ChangeDetail final : public QWidget {
    Q_OBJECT
public:
    /// `action` sits beside the file's name.
    ChangeDetail(EngineLink& link, QWidget* action);

    /// `change` is empty for a folder that only holds changes.
    void setChange(const QString& run, const QString& path, const QJsonObject& change);
    /// The file may have been written again.
    void refresh();

private:
    void take(const QJsonObject& change, const QString& error);

    QJsonObject m_question;
    bool m_pending = false;
    QString m_shownDiff;
    Text* m_path;
    Notice* m_warning;
    DiffView* m_diff;
    EmptyState* m_note;
    LiveCall* m_call;
};

} // namespace cordon::ui
