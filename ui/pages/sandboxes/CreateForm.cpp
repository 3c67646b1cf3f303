#include "ui/pages/sandboxes/CreateForm.h"

#include "engine/base/Quoting.h"
#include "ui/widgets/FormDialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDir>
#include <QLineEdit>
#include <QRandomGenerator>
#include <QRegularExpression>

#include <utility>

namespace cordon::ui {
namespace {

QString nameAfter(const QString& folder, const QString& suffix)
{
    static const QRegularExpression unfit{"^[^A-Za-z0-9]+|[^A-Za-z0-9._-]"};
    const QString stem = QFileInfo{folder}.fileName().remove(unfit).left(32);
    return (stem.isEmpty() ? "sandbox" : stem) + '-' + suffix;
}

/// Its first choice leaves the limit to the rules.
QComboBox* limitBox(const char* name, const QString& label, const QList<int>& numbers,
                    const std::function<std::pair<QString, QString>(int)>& choice)
{
    Choices choices{{{}, CreateForm::tr("Default")}};
    std::ranges::transform(numbers, std::back_inserter(choices), choice);
    return comboBox(name, label, choices);
}

/// Empty if a word is no port.
std::optional<QJsonArray> portsIn(QString line)
{
    QJsonArray ports;
    for (const QString& word : line.replace(',', ' ').split(' ', Qt::SkipEmptyParts)) {
        if (word.toUShort() == 0)
            return std::nullopt;
        ports.append(QJsonObject{{"host_port", word.toUShort()}});
    }
    return ports;
}

QBoxLayout* equalShares(const QWidgetList& parts)
{
    QBoxLayout* line = row(12, {});
    for (QWidget* part : parts) {
        part->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        line->addWidget(part, 1);
    }
    return line;
}

QJsonArray wordsIn(const QString& line)
{
    QJsonArray words;
    for (const std::string& word :
         shellWords(line.toStdString()).value_or(std::vector<std::string>{}))
        words.append(QString::fromStdString(word));
    return words;
}

} // namespace

CreateForm::CreateForm(EngineLink& link)
    : m_link{link},
      m_suffix{QString::number(QRandomGenerator::global()->bounded(0x1000, 0x10000), 16)},
      m_folder{lineEdit("folder", tr("Folder"), {}, Type::Code)},
      m_agent{comboBox("agent", tr("What to run"), {{{}, tr("A command")}})},
      m_commandLabel{new Text{{}, Type::Strong}},
      m_command{lineEdit("command", {}, {}, Type::Code)},
      m_tier{comboBox("tier", tr("Isolation"),
                      {{"microvm", Wording::tier("microvm")},
                       {"vm", Wording::tier("vm")},
                       {"container", Wording::tier("container")}})},
      m_image{comboBox("image", tr("Image"), {{{}, tr("Default")}})},
      m_host{comboBox("host", tr("Host"),
                      {{{}, tr("Any with room")}, {"local", tr("This computer")}})},
      m_tierNote{caption()}, m_profile{comboBox("profile", tr("Profile"),
                                                {{{}, tr("Default")},
                                                 {"balanced", tr("Balanced")},
                                                 {"strict", tr("Strict")},
                                                 {"offline", tr("Offline")}})},
      m_name{lineEdit("name", tr("Name"))},
      m_memory{limitBox("memory", tr("Memory"), {1, 2, 4, 8, 16, 32},
                        [](int count) {
                            return std::pair{QString::number(count) + "GiB",
                                             QLocale{}.formattedDataSize(qint64{count} << 30, 0)};
                        })},
      m_processors{limitBox(
          "cpus", tr("Processors"), {1, 2, 4, 8, 16},
          [](int count) { return std::pair{QString::number(count), QString::number(count)}; })},
      m_time{limitBox("ttl", tr("Time"), {1, 4, 8, 24, 72},
                      [](int hours) {
                          return std::pair{QString::number(hours) + 'h',
                                           tr("%n hour(s)", nullptr, hours)};
                      })},
      m_tokens{limitBox(
          "tokens", tr("Tokens a day"), {1'000'000, 10'000'000, 100'000'000},
          [](int count) { return std::pair{QString::number(count), Wording::amount(count)}; })},
      m_worktree{lineEdit("worktree", tr("Branch for a new worktree"), tr("none"), Type::Code)},
      m_hostPorts{
          lineEdit("hostPorts", tr("My ports that it may use"), tr("such as 5432"), Type::Code)},
      m_pause{
          checkBox("pauseOnAsk", tr("Pause it when I do not answer, and ask again on my return"))},
      m_review{checkBox("review", tr("Keep its changes off my folder until I apply them"))},
      m_secretNames{new Text{{}, Type::Body, Token::Muted}}
{
    QPushButton* browse = pressing(button("browse", tr("Choose…")), this, [this] {
        pickFolder(this, typedPath(m_folder),
                   [this](const QString& folder) { m_folder->setText(folder); });
    });
    fill(this,
         column(12,
                {labelled(m_folder, {}, browse),
                 equalShares({labelled(m_agent), holding(column(4, {m_commandLabel, m_command}))}),
                 equalShares({labelled(m_profile), labelled(m_name)}),
                 column(4, {equalShares({labelled(m_tier), labelled(m_image), labelled(m_host)}),
                            m_tierNote}),
                 equalShares({labelled(m_worktree), labelled(m_hostPorts)}), makeLimits(),
                 makeSecrets(), column(6, {m_review, m_pause})}),
         0);
    setFocusProxy(m_folder);
    m_host->parentWidget()->hide();
    for (const QLineEdit* field : {m_folder, m_command, m_name, m_hostPorts})
        connect(field, &QLineEdit::textChanged, this, &CreateForm::refresh);
    connect(m_review, &QCheckBox::toggled, this, &CreateForm::refresh);
    for (QComboBox* box : findChildren<QComboBox*>())
        connect(box, &QComboBox::currentIndexChanged, this, &CreateForm::refresh);
    loadChoices();
    refresh();
}

QLayout* CreateForm::makeLimits()
{
    return equalShares(
        {labelled(m_memory), labelled(m_processors), labelled(m_time), labelled(m_tokens)});
}

QLayout* CreateForm::makeSecrets()
{
    m_secretNames->setObjectName("secretNames");
    m_secretNames->setWordWrap(false);
    m_clearSecrets = pressing(button("clearSecrets", tr("Clear"), "quiet"), this, [this] {
        m_secrets = {};
        refresh();
    });
    QPushButton* add = pressing(button("addSecret", tr("Add…"), "quiet"), this, [this] {
        m_link.call("secret.list", {}, this, [this](const Reply& reply) {
            QStringList stored;
            for (const QJsonObject& secret : objectsOf(reply.result["secrets"]))
                stored.append(textOf(secret["name"]));
            addSecret(stored);
        });
    });
    add->setAccessibleName(tr("Add a secret"));
    return row(8,
               {new Text{tr("Secrets"), Type::Strong}, Grow{m_secretNames}, m_clearSecrets, add});
}

void CreateForm::addSecret(const QStringList& stored)
{
    auto* dialog = new FormDialog{this, tr("Give it a secret"), tr("Add")};
    Choices choices;
    for (const QString& name : stored)
        choices.append({name, name});
    choices.append({{}, tr("A new secret")});
    QComboBox* which = dialog->addChoice("storedSecret", tr("Secret"), choices);
    QLineEdit* name = dialog->addLine("secretName", tr("Name"), "API_TOKEN");
    QLineEdit* value = dialog->addLine("secretValue", tr("Value"));
    value->setEchoMode(QLineEdit::Password);
    QLineEdit* hosts =
        dialog->addLine("secretHosts", tr("Hosts that may receive it"), "api.example.com",
                        tr("The sandbox gets a placeholder. Cordon puts the value in only on the "
                           "way to these hosts."));
    const auto showNew = [=] {
        for (const QLineEdit* field : {name, value})
            field->parentWidget()->setVisible(chosenIn(which).isEmpty());
    };
    connect(which, &QComboBox::currentIndexChanged, dialog, showNew);
    showNew();
    dialog->ask([=, this] {
        const QStringList receivers =
            hosts->text().replace(',', ' ').split(' ', Qt::SkipEmptyParts);
        const QString chosen = chosenIn(which).isEmpty() ? name->text().trimmed() : chosenIn(which);
        const auto bind = [this, chosen, receivers](const Reply&) {
            m_secrets.append(
                QJsonObject{{"name", chosen}, {"hosts", QJsonArray::fromStringList(receivers)}});
            refresh();
        };
        if (receivers.isEmpty() || hosts->text().contains('/'))
            dialog->refuse(tr("Name at least one host, with no scheme and no path."), hosts);
        else if (chosenIn(which).isEmpty())
            m_link.call("secret.set", {{"name", chosen}, {"value", value->text().trimmed()}}, this,
                        dialog->finisher(bind));
        else
            dialog->finisher(bind)({});
    });
}

void CreateForm::loadChoices()
{
    m_link.call("agent.list", {}, this, [this](const Reply& reply) {
        for (const QJsonObject& agent : objectsOf(reply.result["agents"]))
            m_agent->insertItem(m_agent->count() - 1, textOf(agent["title"]),
                                agent["name"].toString());
        if (m_command->text().isEmpty())
            choose(m_agent, "claude");
    });
    m_link.call("engine.status", {}, this, [this](const Reply& reply) {
        m_isolation[{}] = m_isolation["local"] = reply.result["isolation_level"].toString();
        refresh();
    });
    m_link.call("image.list", {}, this, [this](const Reply& reply) {
        for (const QJsonObject& image : objectsOf(reply.result["images"])) {
            if (image["kind"] == "imported" || image["name"] == "browser")
                m_image->addItem(textOf(image["name"]), image["name"].toString());
        }
    });
    m_link.call("host.list", {}, this, [this](const Reply& reply) {
        for (const QJsonObject& host : objectsOf(reply.result["hosts"])) {
            if (!host["uri"].isString() || host["problem"].isString())
                continue;
            m_isolation[host["name"].toString()] = host["isolation_level"].toString();
            m_host->addItem(textOf(host["name"]), host["name"].toString());
            m_host->parentWidget()->show();
        }
    });
}

void CreateForm::refresh()
{
    const bool agent = !chosenIn(m_agent).isEmpty();
    m_commandLabel->setText(agent ? tr("Arguments") : tr("Command"));
    m_command->setAccessibleName(m_commandLabel->text());
    m_command->setPlaceholderText(agent ? tr("optional") : "bash");
    m_name->setPlaceholderText(nameAfter(typedPath(m_folder), m_suffix));
    const QString tier = chosenIn(m_tier);
    m_image->setEnabled(tier != "vm");
    m_host->setEnabled(tier != "container");
    const Status isolation =
        Wording::isolation(tier == "container" ? "shared-kernel" : m_isolation[chosenIn(m_host)]);
    m_tierNote->setText((tier == "vm" ? tr("It has systemd, sudo and Podman.") + ' ' : "")
                        + isolation.explanation);
    m_tierNote->setTone(isolation.tone == Token::Warning ? Token::Warning : Token::Muted);
    QStringList names;
    for (const QJsonObject& secret : objectsOf(m_secrets))
        names.append(textOf(secret["name"]));
    m_secretNames->setText(names.isEmpty() ? tr("Only those of the agent and the rules")
                                           : names.join(", "));
    m_clearSecrets->setVisible(!names.isEmpty());
    emit changed();
}

std::optional<CreateForm::Mistake> CreateForm::mistake() const
{
    const QString folder = typedPath(m_folder);
    if (!QDir::isAbsolutePath(folder))
        return Mistake{tr("Choose a folder, or type its full path."), m_folder};
    if (!QFileInfo{folder}.isDir())
        return Mistake{tr("There is no folder at %1.").arg(inert(folder)), m_folder};
    if (!chosenIn(m_agent).isEmpty() && !shellWords(m_command->text().toStdString()))
        return Mistake{tr("A quote in the arguments is not closed."), m_command};
    if (!portsIn(m_hostPorts->text()))
        return Mistake{tr("A port is a number from 1 to 65535."), m_hostPorts};
    return std::nullopt;
}

QJsonObject CreateForm::limits() const
{
    QJsonObject chosen;
    for (const auto& [key, box] : {std::pair{"memory", m_memory},
                                   {"cpus", m_processors},
                                   {"ttl", m_time},
                                   {"tokens_per_day", m_tokens}}) {
        const QString value = chosenIn(box);
        if (!value.isEmpty())
            chosen[key] = value.toInt() > 0 ? QJsonValue{value.toInt()} : QJsonValue{value};
    }
    return chosen;
}

QJsonObject CreateForm::parameters() const
{
    const QString name = m_name->text().trimmed();
    QJsonObject params{{"workspace", typedPath(m_folder)},
                       {"name", name.isEmpty() ? m_name->placeholderText() : name},
                       {"tier", chosenIn(m_tier)},
                       {"review", m_review->isChecked()},
                       {"on_ask", m_pause->isChecked() ? "pause" : "prompt"},
                       {"host_ports", portsIn(m_hostPorts->text()).value_or(QJsonArray{})},
                       {"detach", true},
                       {"keep", true},
                       {"terminal", firstTerminal()}};
    for (const QComboBox* box : {m_profile, m_image, m_host}) {
        if (box->isEnabledTo(this) && !chosenIn(box).isEmpty())
            params[box->objectName()] = chosenIn(box);
    }
    if (const QString branch = m_worktree->text().trimmed(); !branch.isEmpty())
        params["worktree"] = branch;
    if (!m_secrets.isEmpty())
        params["secrets"] = m_secrets;
    if (!limits().isEmpty())
        params["limits"] = limits();
    const QString line = m_command->text().trimmed();
    if (chosenIn(m_agent).isEmpty()) {
        // The guest's shell reads the line, so pipes and quotes mean what they do in a terminal.
        params["command"] = line.isEmpty() ? QJsonArray{"bash"} : QJsonArray{"bash", "-c", line};
    } else {
        params["agent"] = chosenIn(m_agent);
        params["command"] = wordsIn(line);
    }
    return params;
}

QWidget* CreateForm::nameField() const
{
    return m_name;
}

} // namespace cordon::ui
