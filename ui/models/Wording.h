#pragma once

#include "ui/client/Records.h"
#include "ui/theme/Theme.h"

#include <QCoreApplication>

namespace cordon::ui {

/// A colour never stands alone: it comes with an icon and a word.
struct Status {
    QString word;
    QString icon;
    Token tone = Token::Muted;
    QString explanation;
};

/// How a request is put to the user.
struct RequestWords {
    /// A sentence in which %1 stands for the sandbox and %2 for `subject`.
    QString pattern;
    /// The target in short.
    QString subject;
    QString icon;
    /// What is held, and what each answer does.
    QString effect;
    /// The label of the button that allows it once.
    QString allow;
    /// Danger where a yes destroys much.
    Token tone = Token::Accent;
    /// If not, `pattern` does not say what the action is.
    bool isKnown = true;
    /// `subject` is a summary, with its own marks of stress.
    bool isMarked = false;
    /// What a yes destroys, if that needs saying apart.
    QString warning;

    /// The sentence as plain text.
    [[nodiscard]] QString question(const QString& sandbox) const;
};

/// The API's names in the user's words. A name from a newer engine is shown as it is.
class Wording {
    Q_DECLARE_TR_FUNCTIONS(Wording)
public:
    [[nodiscard]] static Status state(const Sandbox& sandbox);
    [[nodiscard]] static Status isolation(const QString& level);
    [[nodiscard]] static QString tier(const QString& tier);
    [[nodiscard]] static Status violation(const QString& kind);
    /// The same, in words that fit what was refused.
    [[nodiscard]] static Status violation(const AuditEvent& event);
    [[nodiscard]] static Status result(const AuditEvent& event);
    [[nodiscard]] static Status source(const AuditEvent& event);
    [[nodiscard]] static QString action(const QString& action);
    [[nodiscard]] static QString actionIcon(const QString& action);
    [[nodiscard]] static RequestWords request(const Approval& approval);
    /// An event's target on one line.
    [[nodiscard]] static QString target(const AuditEvent& event);
    /// "allow", "ask" or "deny".
    [[nodiscard]] static Status verdict(const QString& verdict);
    [[nodiscard]] static QString alert(const QString& name);
    [[nodiscard]] static QString duration(double seconds);
    /// A count, rounded once it is large.
    [[nodiscard]] static QString amount(double count);
    [[nodiscard]] static QString size(qint64 bytes);
    /// The time of day, or the date too if that is not today.
    [[nodiscard]] static QString moment(const QDateTime& time);

private:
    [[nodiscard]] static RequestWords sensitiveAction(const Approval& approval);
};

} // namespace cordon::ui
