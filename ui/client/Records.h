#pragma once

#include <QDateTime>
#include <QJsonObject>
#include <QStringList>

#include <optional>

// The API's objects as values. Parsing makes every string that is shown inert, so no page has to.
namespace cordon::ui {

/// Untrusted text as one line, with controls and invisible marks spelled out.
[[nodiscard]] QString inert(const QString& text);
/// The same, but lines stay lines.
[[nodiscard]] QString inertLines(const QString& text);
/// The engine's words, which begin in lower case, as an inert sentence.
[[nodiscard]] QString sentence(const QString& words);
/// A tool tip that shows `text` as it is. Qt would otherwise guess whether it is markup.
[[nodiscard]] QString plainToolTip(const QString& text);
/// Those that are not empty, with a dot between them.
[[nodiscard]] QString dotted(QStringList parts);
[[nodiscard]] QString shortened(const QString& text, qsizetype maxLength);

/// Of a member of the API's. Texts are inert.
[[nodiscard]] QString textOf(const QJsonValue& value);
[[nodiscard]] QStringList textsOf(const QJsonValue& value);
[[nodiscard]] QDateTime timeOf(const QJsonValue& value);
[[nodiscard]] QList<QJsonObject> objectsOf(const QJsonValue& value);
[[nodiscard]] QString apiTime(const QDateTime& time);

/// What a session starts with, until its view has a size.
[[nodiscard]] QJsonObject firstTerminal();

struct Sandbox {
    enum class State { Starting, Running, Paused, Stopping, Stopped, Removed };

    QString id;
    QString name;
    State state = State::Stopped;
    QString workspace;
    QString agent;
    QString command;
    QString isolation;
    qint64 memoryBytes = 0;
    int cpus = 0;
    bool keep = false;
    QDateTime createdAt;
    std::optional<int> exitStatus;
    QString endReason;
    int waiting = 0;
    int violations = 0;
    bool isolated = false;
    bool hasTerminal = false;
    /// As the engine sent it: not inert.
    QJsonObject json;
    /// Its latest event in words, if the window saw one.
    QString activity;

    [[nodiscard]] static Sandbox from(const QJsonObject& json);
};

struct Approval {
    enum class Status { Pending, Approved, Denied, Expired };

    QString id;
    QString requestHash;
    Status status = Status::Pending;
    QString sandbox;
    QString project;
    QString action;
    /// An international host is in punycode.
    QString target;
    /// The target's parts, if it names files.
    QStringList paths;
    /// Of a sensitive action, what follows "wants to", with its names between double asterisks.
    QString summary;
    /// "rewrites", "deletes", "may_rewrite" or empty.
    QString danger;
    QStringList context;
    QString reason;
    /// The guest's claim.
    QString process;
    /// Whether it comes with a text, such as a diff, that must be read before a yes.
    bool hasDetail = false;
    int waiting = 1;
    QStringList scopes;
    QDateTime createdAt;
    QDateTime expiresAt;
    bool extendable = false;

    /// Those that the target names, and those that it only counts.
    [[nodiscard]] int fileCount() const;
    [[nodiscard]] static Approval from(const QJsonObject& json);
};

struct AuditEvent {
    qint64 seq = 0;
    QDateTime time;
    QString source;
    QString action;
    QString target;
    /// What a renamed file was called.
    QString renamedFrom;
    /// For an event of an approval: the action that was asked for.
    QString requested;
    QString sandbox;
    QString sandboxId;
    QString isolation;
    QString violation;
    QString status;
    QString output;
    QString approvalStatus;
    QString approvalBy;
    QString process;
    /// A sensitive action in words, or a command's line.
    QString summary;
    /// Of a request. The status is 0 if no response came.
    QString method;
    int httpStatus = 0;
    QString rule;
    bool reportedByGuest = false;
    bool enforcedByGuest = false;
    /// As the engine sent it: not inert.
    QJsonObject json;

    [[nodiscard]] static AuditEvent from(const QJsonObject& json);
};

} // namespace cordon::ui
