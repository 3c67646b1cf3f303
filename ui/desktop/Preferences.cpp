#include "ui/desktop/Preferences.h"

#include "ui/desktop/Desktop.h"
#include "ui/theme/Theme.h"

#include <QLocale>

#include <array>
#include <utility>

namespace cordon::ui {
namespace {

constexpr int preferencesVersion = 1;
constexpr std::array choiceKeys{"theme", "language", "requests"};
constexpr std::array switchKeys{"welcomed", "tell_violations", "stay_in_tray"};

} // namespace

Preferences::Preferences(const QString& file) : m_stored{file, QSettings::IniFormat} {}

QString Preferences::get(Choice choice) const
{
    const std::array<QStringList, 3> known{
        {{"system", "light", "dark"}, {"system", "en", "fr"}, {"popup", "notification"}}};
    const QString value = m_stored.value(choiceKeys.at(choice)).toString().toLower();
    return known.at(choice).contains(value) ? value : known.at(choice).first();
}

bool Preferences::get(Switch which) const
{
    return m_stored.value(switchKeys.at(which), which != Welcomed).toBool();
}

bool Preferences::set(Choice choice, const QString& value)
{
    const bool stored = store(choiceKeys.at(choice), value);
    emit changed(choice);
    return stored;
}

bool Preferences::set(Switch which, bool on)
{
    return store(switchKeys.at(which), on);
}

bool Preferences::store(const QString& key, const QVariant& value)
{
    if (!m_stored.contains("version"))
        m_stored.setValue("version", preferencesVersion);
    m_stored.setValue(key, value);
    m_stored.sync();
    return m_stored.status() == QSettings::NoError;
}

Appearance::Appearance(Preferences& preferences, const QString& theme)
{
    wear(theme.isEmpty() ? preferences.get(Preferences::Theme) : theme);
    speak(preferences.get(Preferences::Language));
    connect(&preferences, &Preferences::changed, this,
            [this, &preferences](Preferences::Choice choice) {
                if (choice == Preferences::Theme)
                    wear(preferences.get(choice));
                else if (choice == Preferences::Language)
                    speak(preferences.get(choice));
            });
}

void Appearance::wear(const QString& theme)
{
    delete std::exchange(m_scheme, nullptr);
    if (theme == "system")
        m_scheme = new SystemScheme{this};
    else
        applyScheme(theme == "dark" ? Scheme::Dark : Scheme::Light);
}

void Appearance::speak(const QString& language)
{
    delete std::exchange(m_language, new QObject{this});
    QLocale::setDefault(language == "system" ? QLocale::system() : QLocale{language});
    installLanguage(QLocale{}, *m_language);
}

} // namespace cordon::ui
