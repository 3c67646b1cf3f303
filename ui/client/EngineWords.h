#pragma once

// The engine speaks English, since its sentences are also for agents and for the log. The window
// knows the usual ones by their pattern, and puts them in its own language.

#include <QList>
#include <QString>

namespace cordon::ui {

/// A reason, an alert or a step, with any full stop kept. One that is not known stays as it is.
[[nodiscard]] QString localReason(const QString& words);
/// What follows "wants to". Its names stay between their asterisks.
[[nodiscard]] QString localDeed(const QString& summary);

/// The first that matches counts. %8 and %9 stand for another of the same list. The other numbers
/// stand for any text in a reason, and in a deed for a count or a name between asterisks.
[[nodiscard]] QList<const char*> reasonPatterns();
[[nodiscard]] QList<const char*> deedPatterns();

} // namespace cordon::ui
