#include "ui/desktop/Desktop.h"

#include "ui/theme/Theme.h"

#include <QCoreApplication>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingCallWatcher>
#include <QDBusVariant>
#include <QLibraryInfo>
#include <QLocale>
#include <QTranslator>

namespace cordon::ui {
namespace {

struct Service {
    const char* name;
    const char* path;
    const char* interface;

    [[nodiscard]] QDBusPendingCall call(const QString& method, const QVariantList& arguments) const
    {
        QDBusMessage message = QDBusMessage::createMethodCall(name, path, interface, method);
        message.setArguments(arguments);
        return QDBusConnection::sessionBus().asyncCall(message);
    }

    void listen(const QString& signal, QObject* receiver, const char* slot) const
    {
        QDBusConnection::sessionBus().connect(name, path, interface, signal, receiver, slot);
    }
};

constexpr Service portal{"org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop",
                         "org.freedesktop.portal.Settings"};
constexpr Service notifications{"org.freedesktop.Notifications", "/org/freedesktop/Notifications",
                                "org.freedesktop.Notifications"};
constexpr auto appearance = "org.freedesktop.appearance";
constexpr auto colorScheme = "color-scheme";

/// Hands the first value of a successful reply to `take`.
template <typename Take>
void onReply(const QDBusPendingCall& call, QObject* context, const Take& take)
{
    auto* watcher = new QDBusPendingCallWatcher{call, context};
    QObject::connect(watcher, &QDBusPendingCallWatcher::finished, context, [watcher, take] {
        if (!watcher->isError())
            take(watcher->reply().arguments().value(0));
        watcher->deleteLater();
    });
}

/// The portal wraps its value once in a signal and twice in a reply. 1 means dark.
Scheme schemeOf(QVariant value)
{
    while (value.metaType() == QMetaType::fromType<QDBusVariant>())
        value = value.value<QDBusVariant>().variant();
    return value.toUInt() == 1 ? Scheme::Dark : Scheme::Light;
}

} // namespace

void installLanguage(const QLocale& locale, QObject& owner)
{
    // English has a catalogue too: its plural forms.
    auto* own = new QTranslator{&owner};
    if (own->load(locale, "cordon", "_", ":/translations") || own->load(":/translations/cordon_en"))
        QCoreApplication::installTranslator(own);
    auto* toolkit = new QTranslator{&owner};
    if (toolkit->load(QLocale{own->language()}, "qtbase", "_",
                      QLibraryInfo::path(QLibraryInfo::TranslationsPath)))
        QCoreApplication::installTranslator(toolkit);
}

SystemScheme::SystemScheme(QObject* parent) : QObject{parent}
{
    applyScheme(Scheme::Light);
    portal.listen("SettingChanged", this, SLOT(follow(QString, QString, QDBusVariant)));
    onReply(portal.call("Read", {appearance, colorScheme}), this,
            [](const QVariant& value) { applyScheme(schemeOf(value)); });
}

void SystemScheme::follow(const QString& group, const QString& key, const QDBusVariant& value)
{
    if (group == appearance && key == colorScheme)
        applyScheme(schemeOf(value.variant()));
}

Announcer::Announcer(QObject* parent) : QObject{parent}
{
    notifications.listen("ActivationToken", this, SLOT(takeToken(uint, QString)));
    notifications.listen("ActionInvoked", this, SLOT(takeAction(uint, QString)));
}

void Announcer::announce(const QString& approvalId, const QString& text)
{
    m_notifications.insert(approvalId, 0);
    // "default" is a click on the notification itself.
    const QStringList actions{"default", tr("Show"), "review", tr("Review"), "deny", tr("Deny")};
    const QVariantMap hints{{"urgency", QVariant::fromValue(uchar{2})}};
    // A notification's body is markup.
    const QVariantList arguments{"Cordon",
                                 0U,
                                 "security-high",
                                 tr("A request is waiting for you"),
                                 text.toHtmlEscaped(),
                                 actions,
                                 hints,
                                 0};
    onReply(notifications.call("Notify", arguments), this, [this, approvalId](const QVariant& id) {
        const bool wanted = m_notifications.contains(approvalId);
        m_notifications.insert(approvalId, id.toUInt());
        if (!wanted)
            withdraw(approvalId);
    });
}

void Announcer::tell(const QString& title, const QString& text)
{
    const QVariantList arguments{"Cordon",
                                 m_news,
                                 "security-high",
                                 title,
                                 text.toHtmlEscaped(),
                                 QStringList{"default", tr("Show")},
                                 QVariantMap{},
                                 -1};
    onReply(notifications.call("Notify", arguments), this,
            [this](const QVariant& id) { m_news = id.toUInt(); });
}

void Announcer::withdraw(const QString& approvalId)
{
    if (const uint notification = m_notifications.take(approvalId); notification != 0)
        std::ignore = notifications.call("CloseNotification", {notification});
}

void Announcer::takeToken(uint notification, const QString& token)
{
    // Qt's Wayland plug-in reads it when a window next asks to be activated.
    if (notification == m_news || !m_notifications.key(notification).isEmpty())
        qputenv("XDG_ACTIVATION_TOKEN", token.toUtf8());
}

void Announcer::takeAction(uint notification, const QString& action)
{
    const QString approvalId = m_notifications.key(notification);
    if (notification == m_news)
        emit newsChosen();
    if (approvalId.isEmpty())
        return;
    if (action == "deny")
        emit denyChosen(approvalId);
    else
        emit reviewChosen(approvalId);
}

} // namespace cordon::ui
