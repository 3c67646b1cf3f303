#include "ui/pages/SandboxDetail.h"

#include "ui/models/EngineState.h"
#include "ui/models/EventModel.h"
#include "ui/widgets/EventViews.h"
#include "ui/widgets/Parts.h"

#include <QClipboard>
#include <QDialog>
#include <QGuiApplication>
#include <QLineEdit>
#include <QMenu>
#include <QTabWidget>
#include <QTimer>

namespace cordon::ui {

using State = Sandbox::State;

SandboxDetail::SandboxDetail(EngineState& engine)
    : m_engine{engine}, m_events{new EventModel{engine, this}}, m_name{heading({})},
      m_state{new Badge}, m_isolation{new Badge}, m_primary{button("primary", {}, "primary")},
      m_stop{button("stop", tr("Stop"))}, m_more{iconButton("more", "more", tr("More actions"))},
      m_error{new Notice{"sandboxError"}}, m_weakness{new Notice{"weakness"}},
      m_attach{new QWidget}, m_attachLine{new QLineEdit}, m_facts{new Facts{Qt::Horizontal}}
{
    setProperty("look", "sheet");
    auto* tabs = new QTabWidget;
    tabs->setAccessibleName(tr("About this sandbox"));
    tabs->addTab(makeSummary(), tr("Summary"));
    tabs->addTab(
        new EventTable{"sandboxEvents", tr("Activity"), *m_events, EventTable::Scope::OneSandbox},
        tr("Activity"));
    fill(this, column(16, {makeHeader(), m_error, Grow{tabs}}), 24);

    connect(&engine, &EngineState::sandboxesChanged, this, &SandboxDetail::refresh);
    connect(&engine.link(), &EngineLink::stateChanged, this, &SandboxDetail::refresh);
    connect(m_events, &EventModel::failed, this,
            [this](const QString& error) { m_error->say(error, Token::Danger); });
    refresh();
}

QLayout* SandboxDetail::makeHeader()
{
    m_name->setObjectName("sandboxName");
    m_state->setObjectName("state");
    m_isolation->setObjectName("isolation");
    m_stop->setIcon(icon("stop"));
    auto* menu = new QMenu{this};
    QAction* deletion = menu->addAction(icon("trash", Token::Danger), tr("Delete…"));
    deletion->setObjectName("delete");
    m_more->setMenu(menu);
    connect(deletion, &QAction::triggered, this, &SandboxDetail::confirmRemoval);
    connect(m_primary, &QPushButton::clicked, this, &SandboxDetail::runPrimaryAction);
    connect(m_stop, &QPushButton::clicked, this, [this] { request("sandbox.stop", m_id); });
    return column(4, {row(8, {Grow{m_name}, m_primary, m_stop, m_more}),
                      row(16, {m_state, m_isolation, Stretch{}})});
}

QWidget* SandboxDetail::makeSummary()
{
    m_attachLine->setObjectName("attachLine");
    m_attachLine->setReadOnly(true);
    m_attachLine->setFont(fontFor(Type::Code));
    m_attachLine->setAccessibleName(tr("Command that joins this sandbox"));
    QPushButton* copy = button("copy", tr("Copy"));
    copy->setIcon(icon("copy"));
    connect(copy, &QPushButton::clicked, this, [this, copy] {
        QGuiApplication::clipboard()->setText(m_attachLine->text());
        copy->setIcon(icon("check", Token::Ok));
        QTimer::singleShot(std::chrono::seconds{2}, copy, [copy] { copy->setIcon(icon("copy")); });
    });
    fill(m_attach,
         column(8, {new Text{tr("Join it from a terminal"), Type::Strong},
                    row(8, {Grow{m_attachLine}, copy})}),
         0);
    QBoxLayout* summary = column(24, {m_weakness, m_facts, m_attach, Stretch{}});
    summary->setContentsMargins(0, 16, 0, 0);
    return scrolling(summary);
}

void SandboxDetail::setSandbox(const QString& id)
{
    m_id = id;
    m_error->say({}, Token::Danger);
    if (!id.isEmpty())
        m_events->show(id);
    refresh();
}

void SandboxDetail::refresh()
{
    const Sandbox* sandbox = m_engine.sandboxes().find(m_id);
    setEnabled(sandbox != nullptr);
    if (sandbox == nullptr)
        return;
    const Status isolation = Wording::isolation(sandbox->isolation);
    m_name->setText(sandbox->name);
    m_name->setToolTip(plainToolTip(sandbox->name));

    m_isolation->setStatus(isolation);
    m_weakness->say(isolation.tone == Token::Warning ? isolation.explanation : QString{},
                    Token::Warning);
    // A kept sandbox outlives its command, and then there is nothing to attach to.
    const QString line = sandbox->exitStatus ? "cordon exec " + sandbox->name + " -- bash"
                                             : "cordon attach " + sandbox->name;
    if (line != m_attachLine->text())
        m_attachLine->setText(line);
    m_attach->setVisible(sandbox->state == State::Running || sandbox->state == State::Paused);
    const QLocale locale;
    m_facts->set({
        {tr("Folder"), sandbox->workspace, Type::Code},
        {tr("Agent"), sandbox->agent},
        {tr("Command"), shortened(sandbox->command, 1000), Type::Code},
        {tr("Memory"), locale.formattedDataSize(sandbox->memoryBytes, 1)},
        {tr("Processors"), locale.toString(sandbox->cpus)},
        {tr("Created"), Wording::moment(sandbox->createdAt)},
        {tr("Violations"), locale.toString(sandbox->violations)},
        {tr("When it ends"), sandbox->keep ? tr("It is kept.") : tr("It is deleted.")},
        {tr("Why it stopped"), sandbox->endReason},
        {tr("Exit status"), sandbox->exitStatus ? QString::number(*sandbox->exitStatus) : ""},
    });
    refreshState(*sandbox);
}

void SandboxDetail::refreshState(Sandbox sandbox)
{
    // The engine says "stopped" before it has cleared the machine away and can start it again.
    if (sandbox.state == State::Stopped && m_busy.contains(m_id))
        sandbox.state = m_busy[m_id] == "sandbox.start" ? State::Starting : State::Stopping;
    m_state->setStatus(Wording::state(sandbox));
    const State state = sandbox.state;
    const bool up = m_engine.link().isUp();
    const bool settled = state != State::Starting && state != State::Stopping;
    const bool runs = state == State::Running || state == State::Starting;
    m_primary->setText(runs ? tr("Pause") : state == State::Paused ? tr("Resume") : tr("Start"));
    m_primary->setIcon(icon(runs ? "pause" : "play", Token::OnAccent));
    m_primary->setEnabled(up && settled);
    m_stop->setEnabled(up && (runs || state == State::Paused));
    m_more->setEnabled(up);
}

void SandboxDetail::runPrimaryAction()
{
    // The button stays enabled meanwhile, so that it keeps the keyboard's focus.
    const Sandbox* sandbox = m_engine.sandboxes().find(m_id);
    if (sandbox == nullptr || m_busy.contains(m_id))
        return;
    if (sandbox->state == State::Running)
        request("sandbox.pause", m_id);
    else
        request(sandbox->state == State::Paused ? "sandbox.resume" : "sandbox.start", m_id);
}

void SandboxDetail::confirmRemoval()
{
    auto* dialog = new QDialog{window()};
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Delete"));
    QPushButton* cancel = button("cancel", tr("Cancel"));
    QPushButton* proceed = button("proceed", tr("Delete"), "danger");
    fill(dialog,
         column(24, {column(8, {new Text{tr("Delete %1?").arg(m_name->text()), Type::Section},
                                new Text{tr("Whatever runs in it ends, and its own disk is erased. "
                                            "Your folder and the timeline stay.")}}),
                     row(8, {Stretch{}, cancel, proceed})}),
         24);
    dialog->setFixedSize(420, dialog->layout()->totalHeightForWidth(420));
    cancel->setFocus();
    connect(cancel, &QPushButton::clicked, dialog, &QDialog::reject);
    connect(proceed, &QPushButton::clicked, dialog, &QDialog::accept);
    // The selection may move while the question is open.
    connect(dialog, &QDialog::accepted, this, [this, id = m_id] { request("sandbox.remove", id); });
    dialog->open();
}

void SandboxDetail::request(const QString& method, const QString& id)
{
    m_busy.insert(id, method);
    refresh();
    m_error->say({}, Token::Danger);
    m_engine.link().call(method, {{"sandbox", id}}, this, [this, id](const Reply& reply) {
        m_busy.remove(id);
        refresh();
        if (!reply.ok())
            m_error->say(reply.error, Token::Danger);
    });
}

} // namespace cordon::ui
