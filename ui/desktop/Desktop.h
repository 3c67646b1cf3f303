#pragma once

#include <QHash>
#include <QObject>

class QDBusVariant;
class QLocale;

// What the window takes from the user's desktop.
namespace cordon::ui {

/// Loads the translation nearest to `locale`, for as long as `owner` lives. Call it before any
/// widget is made.
void installLanguage(const QLocale& locale, QObject& owner);

/// While it lives, the application wears the scheme that the Settings portal names.
class SystemScheme final : public QObject {
    Q_OBJECT
public:
    explicit SystemScheme(QObject* parent);

private slots:
    void follow(const QString& group, const QString& key, const QDBusVariant& value);
};

/// Desktop notifications. That of a request offers Review and Deny, never Allow.
class Announcer final : public QObject {
    Q_OBJECT
public:
    explicit Announcer(QObject* parent);

    void announce(const QString& approvalId, const QString& text);
    void withdraw(const QString& approvalId);
    /// Takes the place of the news before it.
    void tell(const QString& title, const QString& text);

signals:
    void reviewChosen(const QString& approvalId);
    void denyChosen(const QString& approvalId);
    void newsChosen();

private slots:
    void takeToken(uint notification, const QString& token);
    void takeAction(uint notification, const QString& action);

private:
    /// By approval id; 0 until the desktop has answered.
    QHash<QString, uint> m_notifications;
    uint m_news = 0;
};

} // namespace cordon::ui
