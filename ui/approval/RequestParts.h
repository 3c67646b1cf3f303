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

/// A diff, under its counts and a warning of what could be missed.
class DiffPanel final : public QWidget {
    Q_OBJECT
public:
    DiffPanel();

    void setDiff(const QString& text);
    [[nodiscard]] DiffView& view() const { return *m_view; }

private:
    Text* m_added;
    Text* m_removed;
    Badge* m_hidden;
    Text* m_more;
    DiffView* m_view;
};

} // namespace cordon::ui
