#pragma once

#include "ui/models/Wording.h"

#include <QLabel>
#include <QTextLayout>

namespace cordon::ui {

/// A label that never reads markup, and that wraps even inside a long host or path. After
/// setWordWrap(false) it keeps to one line and elides.
class Text final : public QLabel {
    Q_OBJECT
public:
    explicit Text(const QString& text = {}, Type type = Type::Body, Token tone = Token::Text);

    void setTone(Token tone);
    /// Puts `first` and `second`, in semibold, in the place of %1 and %2.
    /// Of a `second` that is `marked`, only what lies between double asterisks is stressed.
    void setStressed(const QString& pattern, const QString& first, const QString& second,
                     bool marked = false);

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;
    [[nodiscard]] int heightForWidth(int width) const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    /// Returns the height.
    int layOut(QTextLayout& layout, int width) const;

    Token m_tone;
    QList<QTextLayout::FormatRange> m_stress;
    using Measured = std::tuple<QString, QFont, bool>;
    mutable Measured m_measured;
    /// By width.
    mutable QHash<int, int> m_heights;
};

/// A status: its icon and its word, in its colour.
class Badge final : public QLabel {
    Q_OBJECT
public:
    explicit Badge(const Status& status = {});

    void setStatus(const Status& status);
    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Status m_status;
};

/// An icon by itself, as decoration.
class Glyph final : public QWidget {
public:
    explicit Glyph(int size, const QIcon& picture = {});

    void setIcon(const QIcon& picture);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QIcon m_icon;
};

} // namespace cordon::ui
