#include "ui/approval/ApprovalPopup.h"

#include "ui/approval/RequestParts.h"
#include "ui/models/EngineState.h"
#include "ui/widgets/DiffView.h"
#include "ui/widgets/Parts.h"

#include <QButtonGroup>
#include <QCloseEvent>
#include <QLineEdit>
#include <QRadioButton>
#include <QScreen>
#include <QTimer>

#include <utility>

namespace cordon::ui {
namespace {

constexpr int popupWidth = 460;
constexpr int widthWithDetail = 640;
constexpr int widthWithDiff = 800;
constexpr int maxDiffHeight = 480;
/// For a title bar, and a gap above and below.
constexpr int screenMargin = 80;

} // namespace

ApprovalPopup::ApprovalPopup(EngineState& engine, Approval request)
    : m_engine{engine}, m_request{std::move(request)}, m_attention{new QTimer{this}},
      m_scopes{new QButtonGroup{this}}, m_effect{new Text{{}, Type::Body, Token::Muted}},
      m_rule{new Text{{}, Type::Caption, Token::Muted}}, m_notice{new Notice{"notice"}},
      m_countdown{new Text{{}, Type::Body, Token::Muted}},
      m_queue{new Text{{}, Type::Caption, Token::Muted}},
      m_hint{new Text{{}, Type::Caption, Token::Muted}},
      m_explain{button("explain", tr("Give a reason…"), "quiet")},
      m_reason{lineEdit("reason", tr("Reason for the agent"),
                        tr("Tell the agent why not, and press Enter to deny"))},
      m_extend{button("extend", tr("Add a minute"), "quiet")}, m_next{button("next", {})},
      m_deny{button("deny", tr("Deny"))}, m_allow{button("allow", {}, "primary")}
{
    // Not a dialog: a window manager hides those with the main window.
    setWindowFlags(Qt::Window | Qt::WindowStaysOnTopHint);
    setAttribute(Qt::WA_ShowWithoutActivating);
    setAttribute(Qt::WA_QuitOnClose, false);
    setWindowTitle(tr("Cordon: approval needed"));
    setProperty("look", "sheet");
    QFrame* divider = hairline(Qt::Horizontal);
    fill(this, column(16, {makeQuestion(), makeScopes(), m_notice, divider, makeAnswers()}), 24);
    divider->setVisible(m_diff == nullptr);
    layout()->setSizeConstraint(QLayout::SetNoConstraint);
    connectControls();
    m_deny->setFocus();
    refreshScope();
    fit();
}

QLayout* ApprovalPopup::makeQuestion()
{
    auto* question = new Text{{}, Type::Section};
    question->setObjectName("question");
    QFont regular = question->font();
    regular.setWeight(QFont::Normal);
    question->setFont(regular);
    const RequestWords words = Wording::request(m_request);
    question->setStressed(words.pattern, m_request.sandbox, words.subject, words.isMarked);
    setAccessibleName(question->text());

    auto* glyph = new Glyph{32, icon(words.icon, words.tone)};
    if (words.tone == Token::Danger)
        m_allow->setProperty("look", "danger");
    QBoxLayout* top = row(16, {glyph, column(4, {question, m_effect})});
    top->setAlignment(glyph, Qt::AlignTop);
    auto* warning = new Notice{"warning"};
    // Or it would appear as a window of its own.
    warning->setParent(this);
    QBoxLayout* all = column(16, {top, warning, new RequestFacts{m_request}});
    warning->say(words.warning, Token::Danger);
    if (m_request.hasDetail)
        all->addWidget(makeDetail());
    return all;
}

QWidget* ApprovalPopup::makeDetail()
{
    m_diff = new DiffPanel{m_request.summary.isEmpty()};
    m_detailPending = true;
    const auto take = [this](const Reply& reply) {
        m_detailPending = reply.result["request_hash"].toString() != m_request.requestHash;
        if (!m_detailPending)
            m_diff->setDiff(reply.result["detail"].toString());
        m_notice->say(reply.error, Token::Danger);
        fit();
        restartAttention();
    };
    m_engine.link().call("approval.get", {{"id", m_request.id}}, this, take);
    return m_diff;
}

QWidget* ApprovalPopup::makeScopes()
{
    const QList<std::pair<QString, QString>> known{
        {"once", tr("This request only")},
        {"sandbox", tr("This sandbox, until it is deleted")},
        {"project", tr("This project, from now on")}};
    QBoxLayout* choices = column(0, {});
    for (const auto& [name, label] : known) {
        if (name != "once" && !m_request.scopes.contains(name))
            continue;
        auto* choice = new QRadioButton{label};
        choice->setObjectName(name);
        choice->setChecked(name == "once");
        choice->setFocusPolicy(Qt::TabFocus);
        m_scopes->addButton(choice);
        choices->addWidget(choice);
    }
    m_rule->setObjectName("rule");
    auto* section = new QWidget;
    fill(section, column(8, {choices, m_rule}), 0);
    if (m_scopes->buttons().size() == 1)
        section->hide();
    return section;
}

QLayout* ApprovalPopup::makeAnswers()
{
    m_countdown->setObjectName("countdown");
    m_queue->setObjectName("queue");
    for (Text* line : {m_countdown, m_queue, m_hint})
        line->setWordWrap(false);
    m_hint->setAlignment(Qt::AlignRight);
    m_next->hide();
    // Hidden until it is asked for, so that typing meant for another window cannot land in it.
    m_reason->hide();
    m_reason->setMaxLength(maxDenialLength);
    m_queue->setAlignment(Qt::AlignHCenter);
    for (QPushButton* half : {m_deny, m_allow})
        half->setSizePolicy(QSizePolicy::Minimum, QSizePolicy::Fixed);
    return column(8, {row(8, {Grow{m_countdown}, m_next, m_extend}), m_reason,
                      row(8, {Grow{m_deny}, Grow{m_allow}}),
                      column(0, {row(8, {m_explain, Grow{m_hint}}), m_queue})});
}

void ApprovalPopup::connectControls()
{
    m_attention->setSingleShot(true);
    m_attention->setTimerType(Qt::PreciseTimer);
    m_attention->setInterval(attentionTime);
    connect(m_attention, &QTimer::timeout, this, [this] {
        m_attended = true;
        refresh();
    });
    auto* clock = new QTimer{this};
    connect(clock, &QTimer::timeout, this, &ApprovalPopup::refresh);
    clock->start(std::chrono::milliseconds{250});

    for (QAbstractButton* control : findChildren<QAbstractButton*>())
        control->installEventFilter(this);
    connect(m_scopes, &QButtonGroup::buttonToggled, this, [this](QAbstractButton*, bool chosen) {
        if (chosen) {
            m_step = Step::Asking;
            refreshScope();
        }
    });
    connect(m_allow, &QPushButton::clicked, this, &ApprovalPopup::allow);
    connect(m_deny, &QPushButton::clicked, this, &ApprovalPopup::deny);
    connect(m_reason, &QLineEdit::returnPressed, this, &ApprovalPopup::deny);
    connect(m_explain, &QPushButton::clicked, this, [this] {
        m_reason->show();
        m_reason->setFocus();
        refresh();
    });
    connect(m_extend, &QPushButton::clicked, this, &ApprovalPopup::extend);
    connect(m_next, &QPushButton::clicked, this, &ApprovalPopup::finished);
    connect(&m_engine, &EngineState::approvalEnded, this, &ApprovalPopup::conclude);
    connect(&m_engine, &EngineState::approvalsChanged, this, &ApprovalPopup::follow);
}

QString ApprovalPopup::scope() const
{
    return m_scopes->checkedButton()->objectName();
}

qint64 ApprovalPopup::secondsLeft() const
{
    const qint64 left = QDateTime::currentDateTimeUtc().msecsTo(m_request.expiresAt);
    return std::max<qint64>(0, (left + 999) / 1000);
}

void ApprovalPopup::restartAttention()
{
    m_attended = false;
    m_allowPressed = false;
    if (isVisible() && isActiveWindow())
        m_attention->start();
    else
        m_attention->stop();
    refresh();
}

void ApprovalPopup::refresh()
{
    const bool open = m_step == Step::Asking || m_step == Step::Confirming;
    const bool allowed = open && m_attended && !m_detailPending && secondsLeft() > 0;
    if (!allowed && focusWidget() == m_allow)
        m_deny->setFocus();
    m_allow->setEnabled(allowed);
    m_deny->setEnabled(open);
    m_explain->setEnabled(open && m_reason->isHidden());
    m_reason->setEnabled(open);
    m_extend->setEnabled(open && m_request.extendable);
    for (QAbstractButton* choice : m_scopes->buttons())
        choice->setEnabled(open);

    const bool over = m_step == Step::Over;
    const int others = m_engine.approvals().rowCount()
                       - (m_engine.approvals().find(m_request.id) != nullptr ? 1 : 0);
    if (!over) {
        m_effect->setText(Wording::request(m_request).effect);
        m_countdown->setText(tr("Denied automatically in %1 s").arg(secondsLeft()));
        m_countdown->setTone(secondsLeft() <= 10 ? Token::Danger : Token::Muted);
    }
    m_queue->setText(others > 0 ? tr("%Ln more waiting", nullptr, others) : QString{});
    m_hint->setText(open && !isActiveWindow() ? tr("Click this window to enable Allow.")
                                              : QString{});
    m_next->setText(others > 0 ? tr("Next request") : tr("Close"));
    m_next->setVisible(over);
    m_extend->setVisible(!over);
}

void ApprovalPopup::refreshScope()
{
    const bool confirming = m_step == Step::Confirming;
    if (scope() == "once") {
        m_allow->setText(Wording::request(m_request).allow);
        m_rule->setText(tr("Adds no rule: Cordon asks again next time."));
    } else if (scope() == "sandbox") {
        m_allow->setText(tr("Allow for this sandbox"));
        m_rule->setText(tr("Adds a rule: allow %1 in the sandbox %2.")
                            .arg(m_request.target, m_request.sandbox));
    } else {
        m_allow->setText(confirming ? tr("Add the rule and allow") : tr("Allow for this project…"));
        m_rule->setText(tr("Adds a rule: allow %1 in the project %2.")
                            .arg(m_request.target, m_request.project));
    }
    m_notice->say(confirming ? tr("This rule is permanent. Every sandbox of the project, now and "
                                  "later, will reach this host without asking.")
                             : QString{},
                  Token::Warning);
    restartAttention();
}

void ApprovalPopup::follow()
{
    const Approval* current = m_engine.approvals().find(m_request.id);
    if (current == nullptr || current->requestHash != m_request.requestHash) {
        end(tr("This request is no longer waiting."), Token::Warning);
    } else {
        m_request.expiresAt = current->expiresAt;
        m_request.extendable = current->extendable;
        m_request.waiting = current->waiting;
    }
    refresh();
}

void ApprovalPopup::allow()
{
    if (scope() == "project" && m_step == Step::Asking) {
        m_step = Step::Confirming;
        refreshScope();
        return;
    }
    answer("approval.approve", {{"scope", scope()}, {"request_hash", m_request.requestHash}});
}

void ApprovalPopup::deny()
{
    const QString reason = m_reason->text().trimmed();
    answer("approval.deny", reason.isEmpty() ? QJsonObject{} : QJsonObject{{"reason", reason}});
}

void ApprovalPopup::answer(const QString& method, QJsonObject params)
{
    if (m_step == Step::Answering || m_step == Step::Over)
        return;
    m_step = Step::Answering;
    refresh();
    params["id"] = m_request.id;
    m_engine.link().call(method, params, this, [this](const Reply& reply) {
        if (reply.ok())
            return m_engine.apply(Approval::from(reply.result));
        if (m_step == Step::Over)
            return;
        m_step = Step::Asking;
        show();
        refreshScope();
        m_deny->setFocus();
        m_notice->say(reply.error, Token::Danger);
    });
}

void ApprovalPopup::extend()
{
    m_engine.link().call("approval.extend", {{"id", m_request.id}}, this,
                         [this](const Reply& reply) {
                             if (!reply.ok() && m_step != Step::Over)
                                 m_notice->say(reply.error, Token::Danger);
                         });
}

void ApprovalPopup::conclude(const Approval& ended)
{
    if (ended.id != m_request.id)
        return;
    if (ended.status == Approval::Status::Approved)
        end(tr("This request was allowed."), Token::Ok);
    else if (ended.status == Approval::Status::Denied)
        end(tr("This request was denied."), Token::Warning);
    else
        end(tr("This request expired."), Token::Warning);
}

void ApprovalPopup::end(const QString& outcome, Token tone)
{
    const Step before = std::exchange(m_step, Step::Over);
    if (before == Step::Over)
        return;
    // A click meant for this request must not land on the next, nor on whatever lies behind.
    const bool expected = before == Step::Answering && m_engine.approvals().rowCount() == 0;
    if (expected || !isVisible() || !underMouse()) {
        emit finished();
        return;
    }
    m_effect->clear();
    m_countdown->setText(outcome);
    m_countdown->setTone(tone);
    refresh();
    m_next->setFocus();
}

void ApprovalPopup::fit()
{
    const QSize room = screen()->availableSize().shrunkBy({0, 0, screenMargin, screenMargin});
    const int forDetail = m_request.summary.isEmpty() ? widthWithDiff : widthWithDetail;
    const int wide = std::max(m_diff != nullptr ? std::min(forDetail, room.width()) : popupWidth,
                              layout()->totalMinimumSize().width());
    if (m_diff != nullptr) {
        DiffView& view = m_diff->view();
        m_diff->layout()->activate();
        const int rest = layout()->totalHeightForWidth(wide) - view.minimumHeight();
        view.setFixedHeight(view.heightWithin(wide, std::min(maxDiffHeight, room.height() - rest)));
    }
    setFixedSize(wide, layout()->totalHeightForWidth(wide));
}

bool ApprovalPopup::event(QEvent* event)
{
    const bool handled = QFrame::event(event);
    switch (event->type()) {
    case QEvent::LayoutRequest:
        fit();
        break;
    case QEvent::ActivationChange:
    case QEvent::Show:
    case QEvent::Hide:
    case QEvent::Move:
    case QEvent::Resize:
        restartAttention();
        break;
    case QEvent::Leave:
        if (m_step == Step::Over)
            emit finished();
        break;
    default:
        break;
    }
    return handled;
}

bool ApprovalPopup::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::KeyPress) {
        const auto* key = static_cast<QKeyEvent*>(event);
        // A desktop may hand the popup the focus while the user types elsewhere. Those keys are
        // no answer, and no sign of attention.
        const bool typed = !key->text().isEmpty() && key->text().front().isPrint();
        const bool deliberate = key->key() == Qt::Key_Space && m_attended && !key->isAutoRepeat();
        if (typed && !deliberate) {
            restartAttention();
            return true;
        }
    }
    if (watched != m_allow)
        return false;
    if (event->type() == QEvent::MouseButtonPress)
        m_allowPressed = m_allow->isEnabled();
    // Qt would press the button again under a pointer that has been held down since before.
    const bool stale = event->type() == QEvent::MouseMove && !m_allowPressed;
    return stale || event->type() == QEvent::MouseButtonDblClick;
}

void ApprovalPopup::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Escape && !event->isAutoRepeat())
        close();
}

void ApprovalPopup::closeEvent(QCloseEvent*)
{
    if (m_step == Step::Over)
        emit finished();
    else
        deny();
}

} // namespace cordon::ui
