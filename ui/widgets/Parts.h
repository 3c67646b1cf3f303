#pragma once

#include "ui/widgets/Text.h"

#include <QBoxLayout>
#include <QPushButton>

#include <variant>

class QAbstractItemModel;
class QCheckBox;
class QComboBox;
class QGridLayout;
class QLineEdit;
class QTabBar;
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

/// `name` is the object's name. `look` is one of Style.qss: primary, danger, quiet, menu. Enter
/// never presses it unless it is made the default.
[[nodiscard]] QPushButton* button(const char* name, const QString& text, const char* look = "");
/// `label` is its tool tip and its accessible name.
[[nodiscard]] QPushButton* iconButton(const char* name, const QString& iconName,
                                      const QString& label);

/// The value that the code knows, and the words for it.
using Choices = QList<std::pair<QString, QString>>;
[[nodiscard]] QComboBox* comboBox(const char* name, const QString& accessibleName,
                                  const Choices& choices = {});
[[nodiscard]] QString chosenIn(const QComboBox* box);
/// An unknown value chooses the first.
void choose(QComboBox* box, const QString& value);
[[nodiscard]] QLineEdit* lineEdit(const char* name, const QString& accessibleName,
                                  const QString& placeholder = {}, Type type = Type::Body);
[[nodiscard]] QCheckBox* checkBox(const char* name, const QString& text);
/// Tabs that choose what one view shows.
[[nodiscard]] QTabBar* pills(const char* name, const QString& accessibleName);
/// A small, muted remark.
[[nodiscard]] Text* caption(const QString& text = {});
/// `control` under its accessible name, with any `hint` below it and anything `beside` it.
[[nodiscard]] QWidget* labelled(QWidget* control, const QString& hint = {},
                                QWidget* beside = nullptr);
/// A status whose word is a sentence, which wraps beside its icon.
[[nodiscard]] QWidget* iconLine(const Status& line);
/// A section's title, with `actions` at the end of its line.
[[nodiscard]] QBoxLayout* sectionTitle(const QString& title, const QWidgetList& actions = {});
/// For a place that takes no layout.
[[nodiscard]] QWidget* holding(QLayout* layout, QMargins margins = {});
/// A button that does `action` for as long as `context` lives.
template <typename Action>
QPushButton* pressing(QPushButton* control, const QObject* context, const Action& action)
{
    QObject::connect(control, &QPushButton::clicked, context, action);
    return control;
}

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

/// One that the user can close.
[[nodiscard]] Notice* dismissible(const char* name);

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
