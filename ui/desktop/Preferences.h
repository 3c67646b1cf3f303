#pragma once

#include <QSettings>

namespace cordon::ui {

/// The window's own settings. A value that it does not know counts as the default.
class Preferences final : public QObject {
    Q_OBJECT
public:
    enum Choice { Theme, Language, Requests };
    enum Switch { Welcomed, TellViolations, StayInTray };

    explicit Preferences(const QString& file);

    /// Theme: system, light or dark. Language: system, en or fr. Requests: popup or notification.
    [[nodiscard]] QString get(Choice choice) const;
    [[nodiscard]] bool get(Switch which) const;
    /// False if it could not be stored. It then lasts until the window is closed.
    bool set(Choice choice, const QString& value);
    bool set(Switch which, bool on);
    [[nodiscard]] QString file() const { return m_stored.fileName(); }

signals:
    void changed(cordon::ui::Preferences::Choice choice);

private:
    bool store(const QString& key, const QVariant& value);

    QSettings m_stored;
};

/// While it lives, the application wears the theme and speaks the language that are preferred.
class Appearance final : public QObject {
public:
    /// A `theme` that is not empty counts until the user chooses another.
    Appearance(Preferences& preferences, const QString& theme);

private:
    void wear(const QString& theme);
    void speak(const QString& language);

    QObject* m_scheme = nullptr;
    QObject* m_language = nullptr;
};

} // namespace cordon::ui
