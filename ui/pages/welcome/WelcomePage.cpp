#include "ui/pages/welcome/WelcomePage.h"

#include "ui/pages/welcome/ImagePanel.h"
#include "ui/pages/welcome/KeyEntry.h"
#include "ui/pages/welcome/MachineCheck.h"
#include "ui/widgets/Parts.h"

#include <QProcess>
#include <QTemporaryFile>

namespace cordon::ui {
namespace {

/// `body` signals `known` with whether the step is done.
template <typename Body>
QWidget* stepCard(const char* name, const QString& title, Body* body, const Status& undone)
{
    auto* state = new Badge;
    state->setObjectName(name);
    QObject::connect(body, &Body::known, state, [state, undone](bool done) {
        state->setStatus(done ? Status{WelcomePage::tr("Done"), "check", Token::Ok} : undone);
    });
    return frame("card", column(8, {sectionTitle(title, {state}), body}), 16);
}

} // namespace

WelcomePage::WelcomePage(Context& context)
    : m_context{context},
      m_demo{pressing(button("demo", tr("Run the demo"), "primary"), this, [this] { runDemo(); })}
{
    EngineLink& link = context.link();
    QPushButton* skip =
        pressing(button("skipWelcome", tr("Skip"), "quiet"), this, [this] { emit done(); });
    QPushButton* create = pressing(button("welcomeCreate", tr("Create sandbox")), this, [this] {
        emit done();
        emit m_context.go.toNewSandbox();
    });
    auto* trial = new Text{tr("In the demo, a scripted agent meets each gate on a scratch "
                              "repository, and asks you one question. It needs no key."),
                           Type::Body, Token::Muted};
    QWidget* steps = holding(column(
        12,
        {column(4, {row(8, {Grow{heading(tr("Welcome to Cordon"))}, skip}),
                    new Text{tr("Agents work in a virtual machine, and you decide what leaves it."),
                             Type::Body, Token::Muted}}),
         stepCard("machineStep", tr("1. Check this computer"), new MachineCheck{link},
                  {tr("Needs you"), "warning", Token::Danger}),
         stepCard("imageStep", tr("2. Build the guest image"), new ImagePanel{link},
                  {tr("To do"), "clock"}),
         stepCard("keyStep", tr("3. Add your agent’s key"), new KeyEntry{link},
                  {tr("Optional"), "key"}),
         frame(
             "card",
             column(8, {sectionTitle(tr("4. See it work")), row(8, {Grow{trial}, create, m_demo})}),
             16),
         Stretch{}}));
    steps->setMaximumWidth(820);
    enableWhileUp(steps, link);
    QBoxLayout* centred = row(0, {Grow{steps}});
    centred->setContentsMargins(24, 24, 24, 24);
    fill(this, column(0, {scrolling(centred)}), 0);
    // Whoever starts a sandbox, also from a terminal, wants to see it.
    connect(&context.engine.sandboxes(), &QAbstractItemModel::rowsInserted, this,
            &WelcomePage::done);
}

void WelcomePage::runDemo()
{
    // It has no parent, since ending it with the window would leave its scratch folder behind.
    auto* demo = new QProcess;
    auto* errors = new QTemporaryFile{demo};
    errors->open();
    demo->setProcessEnvironment(m_context.programs.environment);
    demo->setStandardInputFile(QProcess::nullDevice());
    demo->setStandardOutputFile(QProcess::nullDevice());
    demo->setStandardErrorFile(errors->fileName());
    Navigator* go = &m_context.go;
    connect(demo, &QProcess::finished, go, [go, errors](int status) {
        if (status == 0) {
            emit go->toPage(Page::Violations);
            emit go->inform(tr("The demo is over. This is what Cordon blocked, and the timeline "
                               "has all the rest. Create a sandbox of your own with Ctrl+N."));
        } else {
            emit go->complain(
                tr("The demo did not finish: %1")
                    .arg(inert(QString::fromUtf8(errors->readAll()).trimmed().section('\n', -1))));
        }
    });
    connect(demo, &QProcess::errorOccurred, go, [go, demo](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) {
            emit go->complain(tr("The demo did not start: %1").arg(demo->errorString()));
            demo->deleteLater();
        }
    });
    connect(demo, &QProcess::finished, demo, &QObject::deleteLater);
    connect(demo, &QObject::destroyed, m_demo, [this] { m_demo->setEnabled(true); });
    m_demo->setEnabled(false);
    emit go->inform(
        tr("The demo’s agent will try to send data to a forbidden host, write outside its folder "
           "and plant a git hook. Watch each fail, and answer its one question as you like."));
    demo->start(m_context.programs.path("cordon"), {"demo"});
}

} // namespace cordon::ui
