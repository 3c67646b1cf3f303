#include "ui/widgets/Parts.h"

#include "ui/client/EngineLink.h"

#include <QAbstractItemView>
#include <QAccessible>
#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QScrollArea>
#include <QStackedWidget>
#include <QStyledItemDelegate>
#include <QTabBar>

#include <utility>

namespace cordon::ui {
namespace {

QBoxLayout* box(QBoxLayout::Direction direction, int spacing, std::initializer_list<Part> parts)
{
    auto* layout = new QBoxLayout{direction};
    layout->setContentsMargins({});
    layout->setSpacing(spacing);
    for (const Part& part : parts) {
        if (const auto* widget = std::get_if<QWidget*>(&part))
            layout->addWidget(*widget);
        else if (const auto* inner = std::get_if<QLayout*>(&part))
            layout->addLayout(*inner);
        else if (const auto* growing = std::get_if<Grow>(&part))
            layout->addWidget(growing->widget, 1);
        else
            layout->addStretch(1);
    }
    return layout;
}

class WheelGuard final : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject*, QEvent* event) override
    {
        if (event->type() == QEvent::Wheel)
            event->ignore();
        return event->type() == QEvent::Wheel;
    }
};

} // namespace

QBoxLayout* row(int spacing, std::initializer_list<Part> parts)
{
    return box(QBoxLayout::LeftToRight, spacing, parts);
}

QBoxLayout* column(int spacing, std::initializer_list<Part> parts)
{
    return box(QBoxLayout::TopToBottom, spacing, parts);
}

void fill(QWidget* widget, QLayout* layout, int margin)
{
    layout->setContentsMargins(margin, margin, margin, margin);
    widget->setLayout(layout);
}

QFrame* frame(const char* look, QLayout* layout, int margin)
{
    auto* made = new QFrame;
    made->setProperty("look", look);
    fill(made, layout, margin);
    return made;
}

QFrame* hairline(Qt::Orientation orientation)
{
    auto* line = new QFrame;
    line->setProperty("look", "hairline");
    if (orientation == Qt::Horizontal)
        line->setFixedHeight(1);
    else
        line->setFixedWidth(1);
    return line;
}

QWidget* scrolling(QLayout* layout)
{
    auto* content = new QWidget;
    content->setProperty("look", "bare");
    content->setLayout(layout);
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidget(content);
    return area;
}

QWidget* contentOrEmpty(const QAbstractItemModel& model, QWidget* content, QWidget* empty)
{
    auto* stack = new QStackedWidget;
    stack->addWidget(content);
    stack->addWidget(empty);
    const auto follow = [stack, &model] { stack->setCurrentIndex(model.rowCount() > 0 ? 0 : 1); };
    QObject::connect(&model, &QAbstractItemModel::rowsInserted, stack, follow);
    QObject::connect(&model, &QAbstractItemModel::rowsRemoved, stack, follow);
    QObject::connect(&model, &QAbstractItemModel::modelReset, stack, follow);
    follow();
    return stack;
}

QPlainTextEdit* codeView(const QString& accessibleName)
{
    auto* view = new QPlainTextEdit;
    view->setReadOnly(true);
    view->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    view->setTabChangesFocus(true);
    view->setFont(fontFor(Type::Code));
    view->setAccessibleName(accessibleName);
    view->setFixedHeight(240);
    return view;
}

Text* heading(const QString& text)
{
    auto* title = new Text{text, Type::Title};
    title->setWordWrap(false);
    title->setMinimumHeight(controlHeight());
    return title;
}

QPushButton* button(const char* name, const QString& text, const char* look)
{
    auto* made = new QPushButton{text};
    made->setObjectName(name);
    made->setProperty("look", look);
    // The extra width parts the icon from the text.
    made->setIconSize({20, 16});
    made->setAutoDefault(false);
    made->setFocusPolicy(Qt::TabFocus);
    made->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    return made;
}

QPushButton* iconButton(const char* name, const QString& iconName, const QString& label)
{
    QPushButton* made = button(name, {}, "quiet");
    made->setIcon(icon(iconName));
    made->setIconSize({16, 16});
    made->setAccessibleName(label);
    made->setToolTip(label);
    return made;
}

QComboBox* comboBox(const char* name, const QString& accessibleName, const Choices& choices)
{
    auto* made = new QComboBox;
    made->setObjectName(name);
    made->setAccessibleName(accessibleName);
    // The wheel scrolls the page, and never changes a setting in passing.
    made->setFocusPolicy(Qt::StrongFocus);
    made->installEventFilter(new WheelGuard{made});
    for (const auto& [value, words] : choices)
        made->addItem(words, value);
    // Its own delegate ignores the style sheet.
    made->setItemDelegate(new QStyledItemDelegate{made});
    made->view()->setAccessibleName(QCoreApplication::translate("Parts", "Choices"));
    return made;
}

QString chosenIn(const QComboBox* box)
{
    return box->currentData().toString();
}

void choose(QComboBox* box, const QString& value)
{
    box->setCurrentIndex(std::max(0, box->findData(value)));
}

QLineEdit* lineEdit(const char* name, const QString& accessibleName, const QString& placeholder,
                    Type type)
{
    auto* made = new QLineEdit;
    made->setObjectName(name);
    made->setAccessibleName(accessibleName);
    made->setPlaceholderText(placeholder);
    made->setFont(fontFor(type));
    return made;
}

QCheckBox* checkBox(const char* name, const QString& text)
{
    auto* made = new QCheckBox{text};
    made->setObjectName(name);
    made->setFocusPolicy(Qt::TabFocus);
    return made;
}

QTabBar* pills(const char* name, const QString& accessibleName)
{
    auto* made = new QTabBar;
    made->setObjectName(name);
    made->setAccessibleName(accessibleName);
    made->setProperty("look", "pills");
    made->setDrawBase(false);
    made->setExpanding(false);
    made->setUsesScrollButtons(false);
    made->setElideMode(Qt::ElideRight);
    return made;
}

QWidget* iconLine(const Status& line)
{
    auto* glyph = new Glyph{16, icon(line.icon, line.tone)};
    auto* text =
        new Text{line.word, Type::Body,
                 line.tone == Token::Muted || line.tone == Token::Ok ? Token::Text : line.tone};
    glyph->setFixedHeight(std::max(16, text->fontMetrics().height()));
    QBoxLayout* both = row(8, {glyph, Grow{text}});
    both->setAlignment(glyph, Qt::AlignTop);
    return holding(both);
}

QBoxLayout* sectionTitle(const QString& title, const QWidgetList& actions)
{
    QBoxLayout* line = row(8, {Grow{new Text{title, Type::Section}}});
    for (QWidget* action : actions)
        line->addWidget(action);
    return line;
}

Text* caption(const QString& text)
{
    return new Text{text, Type::Caption, Token::Muted};
}

QWidget* labelled(QWidget* control, const QString& hint, QWidget* beside)
{
    QBoxLayout* line = row(8, {Grow{control}});
    if (beside != nullptr)
        line->addWidget(beside);
    QBoxLayout* all = column(4, {new Text{control->accessibleName(), Type::Strong}, line});
    if (!hint.isEmpty())
        all->addWidget(caption(hint));
    control->setAccessibleDescription(hint);
    return holding(all);
}

QWidget* holding(QLayout* layout, QMargins margins)
{
    auto* made = new QWidget;
    layout->setContentsMargins(margins);
    made->setLayout(layout);
    return made;
}

Notice* dismissible(const char* name)
{
    QPushButton* dismiss =
        iconButton("dismiss", "close", QCoreApplication::translate("Parts", "Dismiss"));
    auto* notice = new Notice{name, dismiss};
    pressing(dismiss, notice, [notice] { notice->say({}, Token::Muted); });
    return notice;
}

void enableWhileUp(QWidget* control, const EngineLink& link)
{
    const auto follow = [control, &link] { control->setEnabled(link.isUp()); };
    QObject::connect(&link, &EngineLink::stateChanged, control, follow);
    follow();
}

Notice::Notice(const char* name, QPushButton* action) : m_glyph{new Glyph{16}}, m_text{new Text}
{
    setObjectName(name);
    setProperty("look", "card");
    QBoxLayout* line = row(12, {m_glyph, Grow{m_text}});
    if (action != nullptr)
        line->addWidget(action);
    fill(this, line, 12);
    hide();
}

void Notice::say(const QString& text, Token tone)
{
    const bool isNews = !text.isEmpty() && text != m_text->text();
    m_text->setText(text);
    m_text->setTone(tone == Token::Danger ? tone : Token::Text);
    const QString sign = tone == Token::Ok       ? "check"
                         : tone == Token::Muted  ? "clock"
                         : tone == Token::Accent ? "info"
                                                 : "warning";
    m_glyph->setIcon(icon(sign, tone));
    setAccessibleName(text);
    setVisible(!text.isEmpty());
    if (isNews) {
        QAccessibleEvent alert{this, QAccessible::Alert};
        QAccessible::updateAccessibility(&alert);
    }
}

EmptyState::EmptyState(const QString& iconName, const QString& text, QPushButton* action)
    : m_text{new Text{text, Type::Body, Token::Muted}}
{
    m_text->setAlignment(Qt::AlignCenter);
    auto* glyph = new Glyph{32, icon(iconName, Token::Outline)};
    QBoxLayout* stack = column(12, {Stretch{}, glyph, m_text});
    stack->setAlignment(glyph, Qt::AlignHCenter);
    if (action != nullptr)
        stack->addWidget(action, 0, Qt::AlignHCenter);
    stack->addStretch(1);
    fill(this, stack, 16);
}

Facts::Facts(Qt::Orientation pairs) : m_pairs{pairs}, m_grid{new QGridLayout{this}}
{
    m_grid->setContentsMargins({});
    m_grid->setHorizontalSpacing(24);
    m_grid->setVerticalSpacing(pairs == Qt::Horizontal ? 8 : 12);
    m_grid->setColumnStretch(pairs == Qt::Horizontal ? 1 : 0, 1);
}

void Facts::set(const QList<Fact>& facts)
{
    if (std::exchange(m_facts, facts) == facts)
        return;
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    int line = 0;
    for (const Fact& fact : facts) {
        if (fact.value.isEmpty())
            continue;
        const bool beside = m_pairs == Qt::Horizontal;
        auto* name = new Text{fact.name, beside ? Type::Body : Type::Caption, Token::Muted};
        auto* value = new Text{fact.value, fact.type};
        if (beside) {
            name->setAlignment(Qt::AlignTop);
            m_grid->addWidget(name, line, 0);
            m_grid->addWidget(value, line++, 1);
        } else {
            auto* pair = new QWidget;
            fill(pair, column(0, {name, value}), 0);
            m_grid->addWidget(pair, line++, 0);
        }
    }
}

} // namespace cordon::ui
