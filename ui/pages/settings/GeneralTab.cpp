#include "ui/pages/settings/GeneralTab.h"

#include "ui/desktop/Autostart.h"

#include <QCheckBox>
#include <QComboBox>

namespace cordon::ui {

GeneralTab::GeneralTab(Context& context) : m_context{context}, m_error{dismissible("generalError")}
{
    QPushButton* welcome = pressing(button("welcomeAgain", tr("Show the first steps again")), this,
                                    [&context] { emit context.go.toWelcome(); });
    fill(this,
         column(
             16,
             {m_error,
              choice(
                  Preferences::Theme, "theme", tr("Theme"),
                  {{"system", tr("As the desktop")}, {"light", tr("Light")}, {"dark", tr("Dark")}}),
              choice(Preferences::Language, "language", tr("Language"),
                     {{"system", tr("As the desktop")}, {"en", "English"}, {"fr", "Français"}},
                     tr("Changing it closes this window’s terminals. Some of the engine’s messages "
                        "stay in English.")),
              choice(Preferences::Requests, "requests", tr("When a sandbox asks"),
                     {{"popup", tr("Show a popup")}, {"notification", tr("Only notify me")}},
                     tr("A popup never takes the keyboard. On Wayland, a notification always comes "
                        "first.")),
              column(4, {toggle(Preferences::TellViolations, "tellViolations",
                                tr("Notify me when something is blocked")),
                         toggle(Preferences::StayInTray, "stayInTray",
                                tr("Stay in the tray when the window is closed")),
                         autostart()}),
              row(0, {welcome, Stretch{}}), Stretch{}}),
         0);
}

QWidget* GeneralTab::choice(Preferences::Choice which, const char* name, const QString& label,
                            const Choices& choices, const QString& hint)
{
    QComboBox* box = comboBox(name, label, choices);
    box->setFixedWidth(280);
    choose(box, m_context.preferences.get(which));
    connect(box, &QComboBox::currentIndexChanged, this, [this, box, which] {
        complainUnless(m_context.preferences.set(which, chosenIn(box)),
                       m_context.preferences.file());
    });
    return holding(column(4, {new Text{label, Type::Strong}, row(0, {box, Stretch{}}),
                              hint.isEmpty() ? Part{row(0, {})} : Part{caption(hint)}}));
}

QWidget* GeneralTab::toggle(Preferences::Switch which, const char* name, const QString& text)
{
    QCheckBox* box = checkBox(name, text);
    box->setChecked(m_context.preferences.get(which));
    connect(box, &QCheckBox::toggled, this, [this, which](bool on) {
        complainUnless(m_context.preferences.set(which, on), m_context.preferences.file());
    });
    return box;
}

QWidget* GeneralTab::autostart()
{
    QCheckBox* box = checkBox("autostart", tr("Start when I log in"));
    box->setChecked(startsAtLogin());
    connect(box, &QCheckBox::clicked, this, [this, box](bool on) {
        complainUnless(setStartsAtLogin(on, m_context.programs.path("cordon-gui")),
                       autostartFile());
        box->setChecked(startsAtLogin());
    });
    return box;
}

void GeneralTab::complainUnless(bool stored, const QString& file)
{
    m_error->say(stored ? QString{} : tr("This could not be saved in %1.").arg(inert(file)),
                 Token::Danger);
}

} // namespace cordon::ui
