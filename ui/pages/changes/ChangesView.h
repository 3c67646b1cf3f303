#pragma once

#include "ui/pages/Context.h"

#include <QWidget>

class QPushButton;

namespace cordon::ui {

class ChangeDetail;
class ChangeTree;
class EmptyState;
class LiveCall;
class Notice;
class Text;

/// What one run did to files, and the ways to take it back or to let it through.
class ChangesView final : public QWidget {
    Q_OBJECT
public:
    /// `split` is how the tree and the diff lie.
    ChangesView(Context& context, Qt::Orientation split);

    /// A sandbox's id. It may be gone.
    void setRun(const QString& id);

private:
    [[nodiscard]] QLayout* makeActions();
    void take(const Reply& reply);
    void showSelection();
    /// First has the sandbox paused or stopped, if the user agrees.
    void perform(const QString& method, QJsonObject params);
    void send(const QString& method, const QJsonObject& params);
    void report(const QString& method, const Reply& reply);

    Context& m_context;
    QString m_run;
    QString m_name;
    int m_offset = 0;
    int m_listed = 0;
    Text* m_counts;
    QPushButton* m_apply = nullptr;
    QPushButton* m_discard = nullptr;
    QPushButton* m_undo = nullptr;
    QPushButton* m_one;
    QPushButton* m_next;
    Notice* m_outcome;
    Notice* m_caveat;
    ChangeTree* m_tree;
    ChangeDetail* m_detail;
    QWidget* m_content = nullptr;
    EmptyState* m_empty;
    LiveCall* m_call = nullptr;
};

} // namespace cordon::ui
