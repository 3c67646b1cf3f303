#include "ui/pages/ApprovalsPage.h"

#include "ui/models/EngineState.h"
#include "ui/widgets/Parts.h"
#include "ui/widgets/RowList.h"

namespace cordon::ui {

ApprovalsPage::ApprovalsPage(EngineState& engine)
{
    auto* list = new RowList{"approvals", tr("Approvals"), engine.approvals()};
    list->viewport()->setCursor(Qt::PointingHandCursor);
    connect(list, &RowList::chosen, this,
            [this, &engine](int at) { emit reviewWanted(engine.approvals().records().at(at).id); });
    auto* advice = new Text{tr("Choose a request to review it. Without an answer, it is denied."),
                            Type::Body, Token::Muted};
    auto* content = new QWidget;
    fill(content, column(16, {advice, Grow{frame("card", column(0, {list}), 4)}}), 0);
    auto* empty = new EmptyState{"bell", tr("Nothing is waiting for you.")};
    fill(this,
         column(4, {heading(tr("Approvals")),
                    Grow{contentOrEmpty(engine.approvals(), content, empty)}}),
         24);
}

} // namespace cordon::ui
