#include "ui/pages/sandboxes/CreateDialog.h"

#include "ui/models/EngineState.h"
#include "ui/pages/sandboxes/CreateForm.h"
#include "ui/pages/sandboxes/ReachSummary.h"
#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Parts.h"
#include "ui/widgets/TaskView.h"

#include <QEvent>

#include <utility>

namespace cordon::ui {
namespace {

constexpr int dialogWidth = 940;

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

CreateDialog::CreateDialog(EngineState& engine, QWidget* parent)
    : QDialog{parent}, m_engine{engine}, m_form{new CreateForm{engine.link()}},
      m_error{new Notice{"createError"}}, m_progress{new QWidget},
      m_step{new Text{{}, Type::Body, Token::Muted}},
      m_create{button("submit", tr("Create"), "primary")}
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Create sandbox"));
    m_step->setObjectName("step");
    m_step->setWordWrap(false);
    fill(m_progress, column(8, {m_step, busyBar()}), 0);
    m_progress->hide();
    QPushButton* cancel = button("cancel", tr("Cancel"));
    fill(this,
         column(16, {heading(tr("Create sandbox")), row(24, {Grow{m_form}, makeReach()}), m_error,
                     m_progress, row(8, {Stretch{}, cancel, m_create})}),
         24);
    layout()->setSizeConstraint(QLayout::SetNoConstraint);
    // Enter presses the focused button, and from a field it creates.
    for (QPushButton* control : findChildren<QPushButton*>())
        control->setAutoDefault(true);
    m_create->setDefault(true);
    m_form->setFocus();

    connect(cancel, &QPushButton::clicked, this, &CreateDialog::reject);
    connect(m_create, &QPushButton::clicked, this, &CreateDialog::create);
    setFixedSize(dialogWidth, layout()->totalHeightForWidth(dialogWidth));
}

QWidget* CreateDialog::makeReach()
{
    auto* reach = new ReachSummary;
    const auto question = [this, reach]() -> std::optional<QJsonObject> {
        if (!m_form->mistake())
            return m_form->parameters();
        reach->remark(tr("Choose a folder to see what the sandbox will be able to reach."));
        return std::nullopt;
    };
    auto* call = new LiveCall{reach, m_engine.link(), "sandbox.access", question,
                              [reach](const Reply& reply) { reach->take(reply); }};
    connect(m_form, &CreateForm::changed, call, &LiveCall::restart);
    reach->setContentsMargins(0, 0, 4, 0);
    QWidget* lines = scrolling(column(0, {reach, Stretch{}}));
    lines->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    QFrame* well = frame(
        "well", column(12, {new Text{tr("What it will reach"), Type::Strong}, Grow{lines}}), 16);
    well->setFixedWidth(380);
    return well;
}

void CreateDialog::create()
{
    const QJsonObject params = m_form->parameters();
    const QString name = params["name"].toString();
    std::optional<CreateForm::Mistake> mistake = m_form->mistake();
    if (!mistake && sandboxNamed(m_engine, name) != nullptr)
        mistake = CreateForm::Mistake{
            tr("A sandbox named %1 exists. Choose another name.").arg(name), m_form->nameField()};
    if (mistake) {
        m_error->say(mistake->words, Token::Danger);
        mistake->field->setFocus();
        return;
    }
    setAttempt(std::make_shared<Attempt>(Attempt{name}));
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
    link.call("sandbox.create", params, &link, done, [dialog](const QString& step) {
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
