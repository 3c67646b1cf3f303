#pragma once

#include "ui/pages/Context.h"

#include <QWidget>

class QPushButton;

namespace cordon::ui {

class LiveCall;
class Table;

/// How earlier requests ended, from the log, the latest first.
class AnswerHistory final : public QWidget {
    Q_OBJECT
public:
    explicit AnswerHistory(Context& context);

    /// One of RequestKinds.
    void setKind(const QString& kind);

private:
    void take(const Reply& reply);
    void showRows();

    Table* m_table;
    QPushButton* m_older;
    QPushButton* m_newest;
    LiveCall* m_call;
    QString m_kind;
    QList<AuditEvent> m_answers;
    /// Where the page that is shown ends. 0 for the newest.
    qint64 m_before = 0;
};

} // namespace cordon::ui
