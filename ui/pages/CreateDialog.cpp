#include "ui/pages/CreateDialog.h"

#include "ui/models/EngineState.h"
#include "ui/widgets/Parts.h"

#include <QComboBox>
#include <QFileDialog>
#include <QJsonArray>
#include <QLineEdit>
#include <QProgressBar>
#include <QRandomGenerator>
#include <QRegularExpression>

#include <utility>

namespace cordon::ui {
namespace {

constexpr int dialogWidth = 520;

QBoxLayout* field(Text* label, QWidget* control, const char* name)
{
    control->setObjectName(name);
    control->setAccessibleName(label->text());
    return column(4, {label, control});
}

Text* label(const QString& text)
{
    return new Text{text, Type::Strong};
}

QString nameAfter(const QString& folder, const QString& suffix)
{
    static const QRegularExpression unfit{"^[^A-Za-z0-9]+|[^A-Za-z0-9._-]"};
    const QString stem = QFileInfo{folder}.fileName().remove(unfit).left(32);
    return (stem.isEmpty() ? "sandbox" : stem) + '-' + suffix;
}

const Sandbox* sandboxNamed(EngineState& engine, const QString& name)
{
    const QList<Sandbox>& all = engine.sandboxes().records();
    const auto found = std::ranges::find(all, name, &Sandbox::name);
    return found == all.end() ? nullptr : &*found;
}

void discard(EngineLink& link, const QString& id)
{
    link.call("sandbox.remove", {{"sandbox", id}}, &link, [](const Reply&) {});
}

} // namespace

std::optional<QStringList> splitWords(const QString& line)
{
    QStringList words;
    bool inWord = false;
    QChar quote;
    for (qsizetype at = 0; at < line.size(); ++at) {
        const QChar letter = line[at];
        if (quote.isNull() && letter.isSpace()) {
            inWord = false;
            continue;
        }
        if (!std::exchange(inWord, true))
            words.append(QString{""});
        const QString next = line.mid(at + 1, 1);
        const bool escapes = quote.isNull() || (quote == '"' && (next == "\"" || next == "\\"));
        if (letter == '\\' && escapes && !next.isEmpty())
            words.last() += line[++at];
        else if (quote.isNull() && (letter == '"' || letter == '\''))
            quote = letter;
        else if (letter == quote)
            quote = {};
        else
            words.last() += letter;
    }
    return quote.isNull() ? std::optional{words} : std::nullopt;
}

CreateDialog::CreateDialog(EngineState& engine, QWidget* parent)
    : QDialog{parent}, m_engine{engine},
      m_suffix{QString::number(QRandomGenerator::global()->bounded(0x1000, 0x10000), 16)},
      m_folder{new QLineEdit}, m_agent{comboBox()}, m_commandLabel{label({})},
      m_command{new QLineEdit}, m_tier{comboBox()},
      m_tierNote{new Text{{}, Type::Caption, Token::Muted}}, m_name{new QLineEdit},
      m_error{new Notice{"createError"}}, m_progress{new QWidget},
      m_step{new Text{{}, Type::Body, Token::Muted}},
      m_create{button("submit", tr("Create"), "primary")}
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Create sandbox"));
    m_form = makeForm();
    auto* bar = new QProgressBar;
    bar->setRange(0, 0);
    bar->setTextVisible(false);
    bar->setAccessibleName(tr("Progress"));
    m_step->setObjectName("step");
    m_step->setWordWrap(false);
    fill(m_progress, column(8, {m_step, bar}), 0);
    m_progress->hide();
    QPushButton* cancel = button("cancel", tr("Cancel"));
    fill(this,
         column(16, {heading(tr("Create sandbox")), m_form, m_error, m_progress,
                     row(8, {Stretch{}, cancel, m_create})}),
         24);
    layout()->setSizeConstraint(QLayout::SetNoConstraint);
    // Enter presses the focused button, and from a field it creates.
    for (QPushButton* control : findChildren<QPushButton*>())
        control->setAutoDefault(true);
    m_create->setDefault(true);
    m_folder->setFocus();

    connect(cancel, &QPushButton::clicked, this, &CreateDialog::reject);
    connect(m_create, &QPushButton::clicked, this, &CreateDialog::create);
    connect(m_folder, &QLineEdit::textChanged, this, &CreateDialog::refresh);
    connect(m_agent, &QComboBox::currentIndexChanged, this, &CreateDialog::refresh);
    connect(m_tier, &QComboBox::currentIndexChanged, this, &CreateDialog::refresh);
    loadChoices();
    refresh();
    setFixedSize(dialogWidth, layout()->totalHeightForWidth(dialogWidth));
}

QWidget* CreateDialog::makeForm()
{
    m_folder->setFont(fontFor(Type::Code));
    m_command->setFont(fontFor(Type::Code));
    m_agent->addItem(tr("A command"), QString{});
    m_tier->addItem(tr("MicroVM"), "microvm");
    m_tier->addItem(tr("Container"), "container");

    QPushButton* choose = button("browse", tr("Choose…"));
    connect(choose, &QPushButton::clicked, this, &CreateDialog::browse);
    QBoxLayout* place = row(8, {field(label(tr("Folder")), m_folder, "folder"), choose});
    place->setAlignment(choose, Qt::AlignBottom);
    auto* reach = new Text{tr("The only folder of this computer that the sandbox can change."),
                           Type::Caption, Token::Muted};
    auto* form = new QWidget;
    fill(form,
         column(16, {column(4, {place, reach}), field(label(tr("What to run")), m_agent, "agent"),
                     field(m_commandLabel, m_command, "command"),
                     column(4, {field(label(tr("Isolation")), m_tier, "tier"), m_tierNote}),
                     field(label(tr("Name")), m_name, "name")}),
         0);
    return form;
}

void CreateDialog::loadChoices()
{
    m_engine.link().call("agent.list", {}, this, [this](const Reply& reply) {
        for (const QJsonValue agent : reply.result["agents"].toArray()) {
            m_agent->insertItem(m_agent->count() - 1, inert(agent["title"].toString()),
                                agent["name"].toString());
        }
        if (m_command->text().isEmpty())
            m_agent->setCurrentIndex(std::max(0, m_agent->findData("claude")));
    });
    m_engine.link().call("engine.status", {}, this, [this](const Reply& reply) {
        m_microvmIsolation = reply.result["isolation_level"].toString();
        refresh();
    });
}

void CreateDialog::refresh()
{
    const bool agent = !m_agent->currentData().toString().isEmpty();
    m_commandLabel->setText(agent ? tr("Arguments") : tr("Command"));
    m_command->setAccessibleName(m_commandLabel->text());
    m_command->setPlaceholderText(agent ? tr("optional") : "bash");
    m_name->setPlaceholderText(nameAfter(folder(), m_suffix));
    const Status isolation = Wording::isolation(
        m_tier->currentData() == "container" ? "shared-kernel" : m_microvmIsolation);
    m_tierNote->setText(isolation.explanation);
    m_tierNote->setTone(isolation.tone == Token::Warning ? Token::Warning : Token::Muted);
}

void CreateDialog::browse()
{
    auto* chooser = new QFileDialog{this, tr("Choose a folder"), folder()};
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    chooser->setFileMode(QFileDialog::Directory);
    chooser->setOption(QFileDialog::ShowDirsOnly);
    connect(chooser, &QFileDialog::fileSelected, m_folder, &QLineEdit::setText);
    chooser->open();
}

QString CreateDialog::folder() const
{
    const QString typed = m_folder->text().trimmed();
    const bool inHome = typed == "~" || typed.startsWith("~/");
    return QDir::cleanPath(inHome ? QDir::homePath() + typed.mid(1) : typed);
}

std::nullopt_t CreateDialog::refuse(QLineEdit* field, const QString& why)
{
    m_error->say(why, Token::Danger);
    field->setFocus();
    return std::nullopt;
}

std::optional<QJsonObject> CreateDialog::parameters()
{
    if (!QDir::isAbsolutePath(folder()))
        return refuse(m_folder, tr("Choose a folder, or type its full path."));
    if (!QFileInfo{folder()}.isDir())
        return refuse(m_folder, tr("There is no folder at %1.").arg(inert(folder())));
    const QString typedName = m_name->text().trimmed();
    const QString name = typedName.isEmpty() ? m_name->placeholderText() : typedName;
    if (sandboxNamed(m_engine, name) != nullptr)
        return refuse(m_name, tr("A sandbox named %1 exists. Choose another name.").arg(name));

    QJsonObject params{
        {"workspace", folder()},
        {"name", name},
        {"tier", m_tier->currentData().toString()},
        {"detach", true},
        {"keep", true},
        {"terminal", QJsonObject{{"rows", 24}, {"columns", 80}, {"term", "xterm-256color"}}}};
    const QString line = m_command->text().trimmed();
    const QString agent = m_agent->currentData().toString();
    if (agent.isEmpty()) {
        // The guest's shell reads the line, so pipes and quotes mean what they do in a terminal.
        params["command"] = line.isEmpty() ? QJsonArray{"bash"} : QJsonArray{"bash", "-c", line};
        return params;
    }
    const std::optional<QStringList> arguments = splitWords(line);
    if (!arguments)
        return refuse(m_command, tr("A quote in the arguments is not closed."));
    params["agent"] = agent;
    params["command"] = QJsonArray::fromStringList(*arguments);
    return params;
}

void CreateDialog::create()
{
    const std::optional<QJsonObject> params = parameters();
    if (!params)
        return;
    setAttempt(std::make_shared<Attempt>(Attempt{(*params)["name"].toString()}));
    EngineLink& link = m_engine.link();
    const QPointer<CreateDialog> dialog{this};
    const auto done = [&link, dialog, attempt = m_attempt](const Reply& reply) {
        const QString id = reply.result["id"].toString();
        if (attempt->cancelled && reply.ok())
            discard(link, id);
        if (attempt->cancelled || !dialog)
            return;
        dialog->setAttempt(nullptr);
        dialog->m_error->say(reply.error, Token::Danger);
        if (reply.ok()) {
            emit dialog->created(id);
            dialog->accept();
        }
    };
    link.call("sandbox.create", *params, &link, done, [dialog](const QString& step) {
        if (dialog)
            dialog->m_step->setText(step);
    });
}

void CreateDialog::setAttempt(std::shared_ptr<Attempt> attempt)
{
    m_attempt = std::move(attempt);
    const bool busy = m_attempt != nullptr;
    m_error->say({}, Token::Danger);
    m_step->setText(tr("Creating the sandbox…"));
    m_progress->setVisible(busy);
    m_form->setEnabled(!busy);
    m_create->setEnabled(!busy);
}

void CreateDialog::reject()
{
    if (m_attempt) {
        m_attempt->cancelled = true;
        const Sandbox* begun = sandboxNamed(m_engine, m_attempt->name);
        if (begun != nullptr && begun->state == Sandbox::State::Starting)
            discard(m_engine.link(), begun->id);
    }
    QDialog::reject();
}

bool CreateDialog::event(QEvent* event)
{
    if (event->type() == QEvent::LayoutRequest)
        setFixedSize(dialogWidth, layout()->totalHeightForWidth(dialogWidth));
    return QDialog::event(event);
}

} // namespace cordon::ui
