#pragma once

#include "ui/widgets/Table.h"

#include <QDialog>

/// What a person does with forms and tables. Each waits for its control, and throws if none comes.
namespace cordon::test {

/// Replaces the text of the field of that name, key by key.
void type(const QObject* parent, const QString& name, const QString& text);
/// The first entry of that drop-down list whose text or value holds `entry`.
void choose(const QObject* parent, const QString& name, const QString& entry);
/// The menu entry of that name, on a page that is in view.
void trigger(const QObject* parent, const QString& name);
/// In the file dialog that is open.
void chooseFile(const QObject* parent, const QString& path);

/// The topmost visible dialog of `parent`.
[[nodiscard]] QDialog* awaitDialog(const QObject* parent);
/// Presses that dialog's main button. Returns its error, or nothing once it has closed.
[[nodiscard]] QString submit(const QObject* parent);
/// The text of the label or notice of that name, once it has one.
[[nodiscard]] QString awaitText(const QObject* parent, const QString& name);

/// The table's rows, with " | " between cells.
[[nodiscard]] QStringList linesOf(const QObject* parent, const QString& table);
/// The first such line that holds `text`, once there is one.
QString awaitLine(const QObject* parent, const QString& table, const QString& text);
/// Clicks the first row of that table or list that holds `text`.
void select(const QObject* parent, const QString& view, const QString& text);

} // namespace cordon::test
