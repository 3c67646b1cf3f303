#include "tests/gui/Tour.h"

#include "tests/gui/Input.h"
#include "ui/desktop/Desktop.h"
#include "ui/widgets/Text.h"

#include <QAccessible>
#include <QAction>
#include <QComboBox>
#include <QScrollArea>
#include <QTest>

namespace cordon::test {
namespace {

bool rowIs(const char* word)
{
    return QByteArray{QTest::currentDataTag()}.contains(word);
}

QString faultOf(QWidget* widget)
{
    const QAccessibleInterface* access = QAccessible::queryAccessibleInterface(widget);
    const bool takesFocus = (widget->focusPolicy() & Qt::TabFocus) != 0;
    if (takesFocus && widget->accessibleName().isEmpty()
        && access->text(QAccessible::Name).isEmpty())
        return " has no accessible name";
    if (widget->inherits("QAbstractButton") && !takesFocus && !widget->inherits("QRadioButton"))
        return " is out of the keyboard's reach";
    const bool rigid = widget->inherits("QAbstractButton") || qobject_cast<ui::Badge*>(widget);
    if (rigid && widget->width() < widget->sizeHint().width())
        return " is cut short";
    if (qobject_cast<ui::Text*>(widget)
        && widget->height() < widget->heightForWidth(widget->width()))
        return " loses a line";
    const auto* box = qobject_cast<QComboBox*>(widget);
    if (box != nullptr
        && box->fontMetrics().horizontalAdvance(box->currentText()) + 44 > box->width())
        return " cuts its choice short";
    const auto* area = qobject_cast<QScrollArea*>(widget);
    if (area != nullptr && area->widget()->width() > area->viewport()->width())
        return " is wider than its room";
    return {};
}

} // namespace

void Tour::addRows()
{
    QTest::addColumn<QSize>("size");
    QTest::newRow("light-en") << QSize{1200, 760};
    QTest::newRow("dark-en") << QSize{960, 600};
    QTest::newRow("light-fr") << QSize{960, 600};
    QTest::newRow("dark-fr") << QSize{1200, 760};
}

Tour::Tour()
{
    QLocale::setDefault(QLocale{rowIs("-fr") ? "fr_FR" : "en_US"});
    ui::installLanguage(QLocale{}, m_language);
}

void Tour::dress(Window& window)
{
    QFETCH(QSize, size);
    ui::applyScheme(rowIs("dark") ? ui::Scheme::Dark : ui::Scheme::Light);
    window.main.resize(size);
}

void Tour::visit(QWidget* window, const QString& state)
{
    await("the window", [window] { return QTest::qWaitForWindowExposed(window); });
    for (int pass = 0; pass < 4; ++pass)
        QCoreApplication::processEvents();
    const QPixmap picture = window->grab();
    if (const QString folder = qEnvironmentVariable("CORDON_SCREENSHOTS"); !folder.isEmpty())
        picture.save(QString{"%1/%2-%3.png"}.arg(folder, QTest::currentDataTag(), state));
    for (QWidget* widget : window->findChildren<QWidget*>()) {
        const QString fault = widget->isVisible() ? faultOf(widget) : QString{};
        if (!fault.isEmpty()) {
            faults.append(state + ": " + widget->metaObject()->className() + ' '
                          + widget->objectName() + widget->property("text").toString() + fault);
        }
    }
}

void Tour::visit(Window& window, const QString& state)
{
    window.settle();
    await("every answer", [&window] { return !window.link.awaitsAnswers(); });
    visit(&window.main, state);
}

void Tour::visitPages(Window& window, const QString& suffix)
{
    const QStringList names{"overview", "sandboxes", "approvals", "violations",
                            "timeline", "changes",   "rules",     "settings"};
    for (int page = 0; page < names.size(); ++page) {
        window.open(static_cast<Page>(page));
        visit(window, names[page] + suffix);
    }
}

void Tour::visitDialog(Window& window, const QString& opener)
{
    if (window.main.findChild<QAction*>(opener) != nullptr)
        trigger(&window.main, opener);
    else
        click(&window.main, opener);
    QDialog* dialog = awaitDialog(&window.main);
    await("every answer", [&window] { return !window.link.awaitsAnswers(); });
    visit(dialog, "dialog-" + opener);
    delete dialog;
}

} // namespace cordon::test
