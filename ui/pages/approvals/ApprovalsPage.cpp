#include "ui/pages/approvals/ApprovalsPage.h"

#include "ui/approval/ApprovalPopup.h"
#include "ui/pages/approvals/AnswerHistory.h"
#include "ui/pages/approvals/RequestKinds.h"
#include "ui/widgets/FormDialog.h"
#include "ui/widgets/RowList.h"

#include <QComboBox>
#include <QLineEdit>
#include <QStackedWidget>
#include <QTabBar>

namespace cordon::ui {

ApprovalsPage::ApprovalsPage(Context& context)
    : m_context{context}, m_kind{comboBox("kind", tr("Kind of request"), RequestKinds::all())},
      m_listing{this, std::chrono::milliseconds{100}, [this] { list(); }}
{
    QTabBar* tabs = pills("approvalTabs", tr("Approvals"));
    tabs->addTab(tr("Waiting"));
    tabs->addTab(tr("History"));
    auto* history = new AnswerHistory{context};
    auto* views = new QStackedWidget;
    views->addWidget(makeInbox());
    views->addWidget(history);
    fill(this,
         column(16, {heading(tr("Approvals")), row(8, {tabs, Stretch{}, m_kind}), Grow{views}}),
         24);

    connect(tabs, &QTabBar::currentChanged, views, &QStackedWidget::setCurrentIndex);
    connect(&context.engine, &EngineState::approvalsChanged, this, [this] { m_listing.request(); });
    connect(m_kind, &QComboBox::currentIndexChanged, this, [this, history] {
        history->setKind(chosenIn(m_kind));
        m_shown.replaceAll({});
        list();
    });
    list();
}

QWidget* ApprovalsPage::makeInbox()
{
    auto* requests = new RowList{"approvals", tr("Approvals"), m_shown};
    requests->viewport()->setCursor(Qt::PointingHandCursor);
    connect(requests, &RowList::chosen, this,
            [this](int at) { emit m_context.go.toRequest(m_shown.records().at(at).id); });
    auto* advice = new Text{tr("Choose a request to review it. Without an answer, it is denied."),
                            Type::Body, Token::Muted};
    QPushButton* deny = pressing(button("denyAll", tr("Deny all…")), this, [this] { denyAll(); });
    QWidget* content = holding(
        column(8, {Grow{frame("card", column(0, {requests}), 4)}, row(8, {Grow{advice}, deny})}));

    QPushButton* clear = pressing(button("allKinds", tr("Clear filter")), this,
                                  [this] { m_kind->setCurrentIndex(0); });
    QWidget* empty =
        contentOrEmpty(m_context.engine.approvals(),
                       new EmptyState{"search", tr("No results for this filter."), clear},
                       new EmptyState{"bell", tr("Nothing is waiting for you.")});
    return contentOrEmpty(m_shown, content, empty);
}

void ApprovalsPage::list()
{
    QList<Approval> pending = m_context.engine.approvals().records();
    pending.removeIf([kind = chosenIn(m_kind)](const Approval& request) {
        return !RequestKinds::covers(kind, request.action);
    });
    m_shown.replaceAll(pending);
}

void ApprovalsPage::denyAll()
{
    // Those that come while the question is open were not seen.
    const QList<Approval> seen = m_shown.records();
    auto* dialog = new FormDialog{
        this, tr("Deny %Ln request(s)?", nullptr, static_cast<int>(seen.size())), tr("Deny")};
    // Else it opens beneath the popup.
    dialog->setWindowFlag(Qt::WindowStaysOnTopHint);
    QLineEdit* reason =
        dialog->addLine("reason", tr("Reason for the agents"), tr("optional"), {}, Type::Body);
    reason->setMaxLength(ApprovalPopup::maxDenialLength);
    dialog->ask([=, this] {
        for (const Approval& request : seen) {
            // One that has ended meanwhile would be recorded as a refused answer.
            if (m_context.engine.approvals().find(request.id) != nullptr)
                m_context.link().call("approval.deny",
                                      {{"id", request.id}, {"reason", reason->text().trimmed()}},
                                      this, [](const Reply&) {});
        }
        dialog->accept();
    });
}

} // namespace cordon::ui
