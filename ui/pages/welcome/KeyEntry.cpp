#include "ui/pages/welcome/KeyEntry.h"

#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Parts.h"

#include <QComboBox>
#include <QLineEdit>

namespace cordon::ui {

KeyEntry::KeyEntry(EngineLink& link)
    : m_link{link}, m_name{comboBox("keyName", tr("Which key"))},
      m_value{lineEdit("keyValue", tr("The key"), tr("Paste the key"))},
      m_outcome{new Notice{"keyOutcome"}},
      m_stored{new LiveCall{this, link, "secret.list",
                            [this](const Reply& reply) { showStored(reply); }}}
{
    m_value->setEchoMode(QLineEdit::Password);
    m_name->setFixedWidth(240);
    QPushButton* store = pressing(button("saveKey", tr("Save")), this, [this] { save(); });
    store->setEnabled(false);
    fill(this,
         column(8, {new Text{tr("It stays on this computer, and the agent gets only a placeholder. "
                                "Skip this if you log in to your agent another way."),
                             Type::Body, Token::Muted},
                    row(8, {m_name, Grow{m_value}, store}), m_outcome}),
         0);
    connect(m_value, &QLineEdit::textChanged, store,
            [store](const QString& text) { store->setEnabled(!text.trimmed().isEmpty()); });
    connect(m_value, &QLineEdit::returnPressed, store, &QPushButton::click);
    new LiveCall{this, link, "agent.list", [this](const Reply& reply) { listKeys(reply); }};
}

void KeyEntry::listKeys(const Reply& agents)
{
    const bool first = m_name->count() == 0;
    for (const QJsonObject& agent : objectsOf(agents.result["agents"])) {
        for (const QString& key : textsOf(agent["keys"])) {
            if (m_name->findData(key) < 0)
                m_name->addItem(key, key);
        }
    }
    if (first)
        choose(m_name, "ANTHROPIC_API_KEY");
    m_stored->restart();
}

void KeyEntry::showStored(const Reply& secrets)
{
    QStringList names;
    for (const QJsonObject& secret : objectsOf(secrets.result["secrets"])) {
        if (m_name->findData(secret["name"].toString()) >= 0)
            names.append(textOf(secret["name"]));
    }
    m_outcome->say(names.isEmpty() ? QString{} : tr("Stored: %1").arg(names.join(", ")), Token::Ok);
    emit known(!names.isEmpty());
}

void KeyEntry::save()
{
    m_link.call("secret.set", {{"name", chosenIn(m_name)}, {"value", m_value->text().trimmed()}},
                this, [this](const Reply& reply) {
                    m_outcome->say(reply.error, Token::Danger);
                    if (reply.ok()) {
                        m_value->setText({});
                        m_stored->restart();
                    }
                });
}

} // namespace cordon::ui
