#pragma once

#include "ui/client/Diff.h"

#include <QPlainTextEdit>

class QSyntaxHighlighter;

namespace cordon::ui {

/// The whole of a diff, wrapped and coloured. Only a true start of line has a number in the
/// margin, so the rest of a wrapped line cannot pass for another.
class DiffView final : public QPlainTextEdit {
    Q_OBJECT
public:
    DiffView();

    void setDiff(Diff diff);
    /// It takes the room that it is given, in place of a fixed height.
    void loosen();
    [[nodiscard]] const Diff& diff() const { return m_diff; }
    /// About what it takes to show everything, if that is no more than `limit`.
    [[nodiscard]] int heightWithin(int width, int limit) const;

    /// What lies behind a line of this kind.
    [[nodiscard]] static QColor groundOf(Diff::Kind kind);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void changeEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void forVisibleLines(const std::function<void(const Diff::Line&, const QRect&)>& visit) const;
    void placeMargin();
    void paintMargin();

    Diff m_diff;
    QWidget* m_margin;
    QSyntaxHighlighter* m_highlighter;
};

} // namespace cordon::ui
