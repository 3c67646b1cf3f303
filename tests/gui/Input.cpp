#include "tests/gui/Input.h"

#include "tests/gui/Harness.h"

#include <QAction>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QTest>

namespace cordon::test {
namespace {

/// Building an image or stopping an emulated guest is slow.
constexpr std::chrono::seconds longWait{300};

template <typename Widget>
Widget* usable(const QObject* parent, const QString& name)
{
    await(qPrintable(name), [&] {
        const auto* found = child<Widget>(parent, name);
        return found->isVisible() && found->isEnabled();
    });
    return child<Widget>(parent, name);
}

QString lineOf(const QModelIndex& first)
{
    QStringList cells;
    for (int column = 0; first.siblingAtColumn(column).isValid(); ++column) {
        const QModelIndex cell = first.siblingAtColumn(column);
        const QVariant spoken = cell.data(Qt::AccessibleTextRole);
        cells.append((spoken.isValid() ? spoken : cell.data()).toString());
    }
    return cells.join(" | ");
}

/// Depth first, for trees.
QModelIndexList allRows(const QAbstractItemModel* model, const QModelIndex& parent = {})
{
    QModelIndexList rows;
    for (int row = 0; row < model->rowCount(parent); ++row) {
        rows.append(model->index(row, 0, parent));
        if (model->inherits("QTreeModel") || model->inherits("QStandardItemModel"))
            rows.append(allRows(model, rows.last()));
    }
    return rows;
}

QModelIndex awaitRow(const QObject* parent, const QString& view, const QString& text)
{
    QModelIndex found;
    const auto look = [&] {
        const auto* list = child<QAbstractItemView>(parent, view);
        for (const QModelIndex& row : allRows(list->model())) {
            if (list->isVisible() && lineOf(row).contains(text))
                return (found = row).isValid();
        }
        return false;
    };
    if (!QTest::qWaitFor(look, 60'000)) {
        const QString rows = linesOf(parent, view).join('\n');
        throw std::runtime_error{(view + " has no row with " + text + ":\n" + rows).toStdString()};
    }
    return found;
}

} // namespace

void type(const QObject* parent, const QString& name, const QString& text)
{
    auto* field = usable<QWidget>(parent, name);
    field->setFocus();
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(field, Qt::Key_Delete);
    for (const QChar letter : text) {
        const Qt::Key key = letter == '\n' ? Qt::Key_Return : Qt::Key_unknown;
        QTest::sendKeyEvent(QTest::Click, field, key, QString{letter}, {});
    }
}

void choose(const QObject* parent, const QString& name, const QString& entry)
{
    auto* box = usable<QComboBox>(parent, name);
    int index = -1;
    await(qPrintable(name + ": " + entry), [&] {
        index = box->findData(entry);
        index = index >= 0 ? index : box->findText(entry, Qt::MatchContains);
        return index >= 0;
    });
    if (index != box->currentIndex()) {
        box->setCurrentIndex(index);
        emit box->activated(index);
    }
}

void trigger(const QObject* parent, const QString& name)
{
    QAction* found = nullptr;
    await(qPrintable(name), [&] {
        for (QAction* entry : parent->findChildren<QAction*>(name)) {
            if (entry->isEnabled() && entry->parent()->parent()->property("visible").toBool())
                found = entry;
        }
        return found != nullptr;
    });
    found->trigger();
}

void chooseFile(const QObject* parent, const QString& path)
{
    auto* name = usable<QLineEdit>(child<QFileDialog>(parent), "fileNameEdit");
    name->setText(path);
    QTest::keyClick(name, Qt::Key_Return);
}

QDialog* awaitDialog(const QObject* parent)
{
    QDialog* topmost = nullptr;
    await("a dialog", [&] {
        for (QDialog* each : parent->findChildren<QDialog*>())
            topmost = each->isVisible() ? each : topmost;
        return topmost != nullptr;
    });
    return topmost;
}

QString submit(const QObject* parent)
{
    const QPointer dialog = awaitDialog(parent);
    const bool creates = dialog->findChild<QPushButton*>("submit") != nullptr;
    const QString button = creates ? "submit" : "proceed";
    const QString error = creates ? "createError" : "formError";
    const auto isOpen = [&] { return dialog && dialog->isVisible(); };
    click(dialog, button);
    await(
        "the dialog's outcome",
        [&] {
            return !isOpen()
                   || (child(dialog, button)->isEnabled() && !textOf(dialog, error).isEmpty());
        },
        longWait);
    return isOpen() ? textOf(dialog, error) : QString{};
}

QString awaitText(const QObject* parent, const QString& name)
{
    await(qPrintable(name), [&] { return !textOf(parent, name).isEmpty(); }, longWait);
    return textOf(parent, name);
}

QStringList linesOf(const QObject* parent, const QString& table)
{
    QStringList lines;
    for (const QModelIndex& row : allRows(child<QAbstractItemView>(parent, table)->model()))
        lines.append(lineOf(row));
    return lines;
}

QString awaitLine(const QObject* parent, const QString& table, const QString& text)
{
    return lineOf(awaitRow(parent, table, text));
}

void select(const QObject* parent, const QString& view, const QString& text)
{
    const QModelIndex row = awaitRow(parent, view, text);
    auto* list = child<QAbstractItemView>(parent, view);
    list->scrollTo(row);
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualRect(row).center());
}

} // namespace cordon::test
