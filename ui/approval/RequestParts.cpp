#include "ui/approval/RequestParts.h"

#include "ui/widgets/DiffView.h"
#include "ui/widgets/Parts.h"

#include <QScrollBar>

namespace cordon::ui {
namespace {

// The guest must not push the buttons off the screen.
constexpr int maxProcessLength = 200;
constexpr int maxReasonLength = 300;
constexpr int maxInlineTargetLength = 300;
constexpr int maxInlinePaths = 3;

} // namespace

RequestFacts::RequestFacts(const Approval& request)
{
    const QStringList targets =
        request.paths.isEmpty() ? QStringList{request.target} : request.paths;
    const bool scrolls =
        request.target.size() > maxInlineTargetLength || targets.size() > maxInlinePaths;
    auto* facts = new Facts{request.hasDetail ? Qt::Horizontal : Qt::Vertical};
    facts->set(
        {{tr("Action"),
          Wording::request(request).isKnown ? QString{} : Wording::action(request.action)},
         {tr("Exact target"), scrolls ? QString{} : targets.join(QChar::LineSeparator), Type::Code},
         {tr("Why Cordon asks"), shortened(request.reason, maxReasonLength)},
         {tr("So far"), shortened(request.context.join(' '), maxReasonLength)},
         {request.hasDetail ? tr("Process (unverified)")
                            : tr("Process, as the guest reports it (unverified)"),
          shortened(request.process, maxProcessLength), Type::Code}});
    QBoxLayout* all = column(8, {frame("well", column(0, {facts}), 12)});
    if (scrolls) {
        QPlainTextEdit* list = codeView(tr("Exact target"));
        list->setObjectName("targets");
        list->setPlainText(targets.join('\n'));
        // A row cut in half shows that there are more.
        list->setFixedHeight(list->fontMetrics().lineSpacing() * 9 / 2 + 16);
        all->insertWidget(0, list);
    }
    fill(this, all, 0);
}

DiffPanel::DiffPanel(bool isDiff)
    : m_isDiff{isDiff}, m_added{new Text{{}, Type::Strong}}, m_removed{new Text{{}, Type::Strong}},
      m_hidden{new Badge}, m_more{new Text{{}, Type::Caption, Token::Muted}}, m_view{new DiffView}
{
    m_added->setObjectName("added");
    m_removed->setObjectName("removed");
    m_hidden->setObjectName("hidden");
    m_more->setObjectName("unread");
    for (Text* line : {m_added, m_removed, m_more})
        line->setWordWrap(false);
    m_more->setAlignment(Qt::AlignRight);
    m_view->setAccessibleName(isDiff ? tr("What would change") : tr("Details"));
    auto* title = new Text{tr("Details"), Type::Strong};
    title->setWordWrap(false);
    fill(this, column(8, {row(16, {title, m_added, m_removed, m_hidden, Grow{m_more}}), m_view}),
         0);
    title->setVisible(!isDiff);
    m_added->setVisible(isDiff);
    m_removed->setVisible(isDiff);

    const QScrollBar* bar = m_view->verticalScrollBar();
    const auto hint = [this, bar] {
        m_more->setText(bar->value() < bar->maximum() ? tr("Scroll for the rest") : QString{});
    };
    connect(bar, &QScrollBar::valueChanged, this, hint);
    connect(bar, &QScrollBar::rangeChanged, this, hint);
}

void DiffPanel::setDiff(const QString& text)
{
    m_view->setDiff(m_isDiff ? Diff::from(text) : Diff::plain(text));
    const Diff& diff = m_view->diff();
    m_added->setText(tr("%Ln line(s) added", nullptr, diff.added));
    m_added->setTone(diff.added > 0 ? Token::Ok : Token::Muted);
    m_removed->setText(tr("%Ln line(s) removed", nullptr, diff.removed));
    m_removed->setTone(diff.removed > 0 ? Token::Danger : Token::Muted);
    m_hidden->setStatus(
        {tr("%Ln invisible character(s)", nullptr, diff.hidden), "warning", Token::Warning,
         tr("They are spelled out and highlighted below. An editor may not show them.")});
    m_hidden->setVisible(diff.hidden > 0);
}

} // namespace cordon::ui
