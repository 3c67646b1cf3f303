#pragma once

#include "ui/widgets/Text.h"

#include <QBoxLayout>
#include <QPushButton>

#include <variant>

class QAbstractItemModel;
class QComboBox;
class QGridLayout;
class QPlainTextEdit;

// The small parts that pages are made of. Each is made without a parent, for a layout to adopt.
namespace cordon::ui {

class EngineLink;

/// In a row or a column: room that grows.
struct Stretch {};
/// In a row or a column: a widget that takes the spare room.
struct Grow {
    QWidget* widget;
};
using Part = std::variant<QWidget*, QLayout*, Stretch, Grow>;

[[nodiscard]] QBoxLayout* row(int spacing, std::initializer_list<Part> parts);
[[nodiscard]] QBoxLayout* column(int spacing, std::initializer_list<Part> parts);
/// Gives `widget` the layout, inside a margin.
void fill(QWidget* widget, QLayout* layout, int margin);

/// `look` is one of Style.qss: card, well, sheet, sidebar.
[[nodiscard]] QFrame* frame(const char* look, QLayout* layout, int margin);
[[nodiscard]] QFrame* hairline(Qt::Orientation orientation);
[[nodiscard]] QWidget* scrolling(QLayout* layout);
/// Shows `content` while `model` has rows, and `empty` otherwise.
[[nodiscard]] QWidget* contentOrEmpty(const QAbstractItemModel& model, QWidget* content,
                                      QWidget* empty);
/// For several lines of fixed-width text, read-only and wrapped.
[[nodiscard]] QPlainTextEdit* codeView(const QString& accessibleName);
/// A page's title.
[[nodiscard]] Text* heading(const QString& text);

/// `name` is the object's name. `look` is one of Style.qss: primary, danger, quiet. Enter never
/// presses it unless it is made the default.
[[nodiscard]] QPushButton* button(const char* name, const QString& text, const char* look = "");
/// `label` is its tool tip and its accessible name.
[[nodiscard]] QPushButton* iconButton(const char* name, const QString& iconName,
                                      const QString& label);

[[nodiscard]] QComboBox* comboBox();

/// For a control that is of no use without the engine.
void enableWhileUp(QWidget* control, const EngineLink& link);

/// An inline message. Hidden until it has something to say.
class Notice final : public QFrame {
    Q_OBJECT
public:
    /// `action`, if any, sits at its end.
    explicit Notice(const char* name, QPushButton* action = nullptr);

    /// An empty text hides it.
    void say(const QString& text, Token tone);
    [[nodiscard]] QString text() const { return m_text->text(); }

private:
    Glyph* m_glyph;
    Text* m_text;
};

/// An icon, a sentence and at most one action.
class EmptyState final : public QWidget {
    Q_OBJECT
public:
    EmptyState(const QString& iconName, const QString& text, QPushButton* action = nullptr);

    void setText(const QString& text) { m_text->setText(text); }

private:
    Text* m_text;
};

struct Fact {
    QString name;
    QString value;
    Type type = Type::Body;

    bool operator==(const Fact&) const = default;
};

/// Named values, side by side or each under its name. An empty value is left out.
class Facts final : public QWidget {
public:
    explicit Facts(Qt::Orientation pairs);

    void set(const QList<Fact>& facts);

private:
    Qt::Orientation m_pairs;
    QGridLayout* m_grid;
    QList<Fact> m_facts;
};

} // namespace cordon::ui
