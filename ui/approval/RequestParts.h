#pragma once

#include "ui/client/Records.h"

#include <QWidget>

// What the popup shows of a request, below its question.
namespace cordon::ui {

class Badge;
class DiffView;
class Text;

/// The exact target, the reason and the process. A long target scrolls; it is never cut.
class RequestFacts final : public QWidget {
    Q_OBJECT
public:
    explicit RequestFacts(const Approval& request);
};

/// A request's detail: a diff under its counts, or plain text, with a warning of what could be
/// missed.
class DiffPanel final : public QWidget {
    Q_OBJECT
public:
    explicit DiffPanel(bool isDiff);

    void setDiff(const QString& text);
    [[nodiscard]] DiffView& view() const { return *m_view; }

private:
    bool m_isDiff;
    Text* m_added;
    Text* m_removed;
    Badge* m_hidden;
    Text* m_more;
    DiffView* m_view;
};

} // namespace cordon::ui
