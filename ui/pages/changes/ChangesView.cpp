#include "ui/pages/changes/ChangesView.h"

#include "ui/client/EngineWords.h"
#include "ui/pages/changes/ChangeDetail.h"
#include "ui/pages/changes/ChangeTree.h"
#include "ui/pages/changes/MomentDialog.h"
#include "ui/widgets/LiveCall.h"

#include <QJsonArray>
#include <QMenu>
#include <QSplitter>

namespace cordon::ui {
namespace {

/// More would hold the window up while their rows are made.
constexpr int mostChangesShown = 1000;

int totalOf(const QJsonValue& counts)
{
    return counts["created"].toInt() + counts["changed"].toInt() + counts["deleted"].toInt()
           + counts["renamed"].toInt();
}

QString caveatsOf(const QJsonObject& listing)
{
    QStringList words;
    QStringList smuggled;
    for (const QJsonObject& found : objectsOf(listing["smuggled"]))
        smuggled.append(textOf(found["path"]));
    smuggled.removeDuplicates();
    if (!smuggled.isEmpty())
        words.append(
            ChangesView::tr(
                "Protected files changed inside git, and a checkout would bring them out: %1.")
                .arg(shortened(smuggled.join(", "), 300)));
    if (listing["git_problem"].isString())
        words.append(ChangesView::tr("Git’s history could not be checked.") + ' '
                     + sentence(listing["git_problem"].toString()));
    if (listing["complete"] == false)
        words.append(
            ChangesView::tr("Some changes could not be noted, so this list is not complete."));
    return words.join(' ');
}

} // namespace

ChangesView::ChangesView(Context& context, Qt::Orientation split)
    : m_context{context}, m_counts{new Text{{}, Type::Body, Token::Muted}},
      m_one{button("changeOne", {})}, m_next{button("nextChanges", {}, "quiet")},
      m_outcome{dismissible("changesOutcome")}, m_caveat{new Notice{"changesCaveat"}},
      m_tree{new ChangeTree}, m_detail{new ChangeDetail{context.link(), m_one}},
      m_empty{new EmptyState{"file", {}}}
{
    auto* splitter = new QSplitter{split};
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(12);
    splitter->addWidget(frame("card", column(0, {Grow{m_tree}, m_next}), 4));
    splitter->addWidget(m_detail);
    splitter->setSizes({1000, 2000});
    m_content = splitter;
    fill(this, column(12, {makeActions(), m_outcome, m_caveat, Grow{m_content}, Grow{m_empty}}), 0);

    const auto question = [this] {
        return m_run.isEmpty()
                   ? std::nullopt
                   : std::optional{QJsonObject{{"sandbox", m_run}, {"offset", m_offset}}};
    };
    m_call = new LiveCall{this, context.link(), "changes.list", question,
                          [this](const Reply& reply) { take(reply); }};
    connect(&context.engine, &EngineState::recorded, this, [this](const AuditEvent& event) {
        if (event.sandboxId == m_run
            && (event.action.startsWith("file.") || event.action.startsWith("pending.")
                || event.source != "agent")) {
            m_call->refresh();
            m_detail->refresh();
        }
    });
    connect(m_tree, &ChangeTree::selected, this, &ChangesView::showSelection);
    connect(m_one, &QPushButton::clicked, this, [this] {
        perform(m_tree->selectionIsPending() ? "changes.apply" : "changes.undo",
                {{"paths", QJsonArray{m_tree->selectedPath()}}});
    });
    connect(m_next, &QPushButton::clicked, this, [this] {
        m_offset = m_next->property("more").toBool() ? m_offset + m_listed : 0;
        m_call->restart();
    });
    take({});
}

QLayout* ChangesView::makeActions()
{
    m_counts->setObjectName("changeCounts");
    m_apply = pressing(button("applyAll", tr("Apply all"), "primary"), this,
                       [this] { perform("changes.apply", {}); });
    m_discard = pressing(button("discard", tr("Discard…")), this, [this] {
        FormDialog* dialog = confirmation(
            window(), tr("Discard the changes of %1?").arg(m_name),
            tr("They never reach your folder, and cannot be brought back."), tr("Discard"));
        // Another run may come into view while the question is open.
        dialog->ask([this, dialog, run = m_run] {
            dialog->accept();
            perform("changes.discard", {{"sandbox", run}});
        });
    });
    m_undo = button("undo", tr("Undo"), "menu");
    m_undo->setIcon(icon("undo"));
    auto* menu = new QMenu{this};
    menu->addAction(tr("Undo everything"), this, [this] { perform("changes.undo", {}); })
        ->setObjectName("undoAll");
    const auto goBack = [this] {
        new MomentDialog{window(), m_context.link(), m_run, [this, run = m_run](qint64 seq) {
                             perform("changes.undo", {{"sandbox", run}, {"to", seq}});
                         }};
    };
    menu->addAction(tr("Go back to a moment…"), this, goBack)->setObjectName("undoTo");
    menu->addAction(tr("Take back the last undo"), this,
                    [this] { perform("changes.undo", {{"redo", true}}); })
        ->setObjectName("redo");
    m_undo->setMenu(menu);
    return row(8, {Grow{m_counts}, m_undo, m_discard, m_apply});
}

void ChangesView::setRun(const QString& id)
{
    if (std::exchange(m_run, id) == id)
        return;
    m_offset = 0;
    m_outcome->say({}, Token::Ok);
    take({});
    m_call->restart();
}

void ChangesView::take(const Reply& reply)
{
    const QList<QJsonObject> all = objectsOf(reply.result["changes"]);
    if (all.isEmpty() && std::exchange(m_offset, 0) > 0)
        m_call->restart();
    m_listed = std::min(static_cast<int>(all.size()), mostChangesShown);
    m_tree->setChanges(all.first(m_listed));
    const bool more = reply.result["more"].toBool() || all.size() > m_listed;
    m_next->setProperty("more", more);
    m_next->setText(more ? tr("Show the next files") : tr("Back to the first files"));
    m_next->setVisible(more || m_offset > 0);

    m_name = textOf(reply.result["sandbox"]);
    const int made = totalOf(reply.result["counts"]);
    const int waiting = totalOf(reply.result["pending"]);
    const int flagged =
        reply.result["counts"]["flagged"].toInt() + reply.result["pending"]["flagged"].toInt();
    m_counts->setText(
        dotted({made > 0 ? tr("%n change(s) in your folder", nullptr, made) : QString{},
                waiting > 0 ? tr("%n change(s) to review", nullptr, waiting) : QString{},
                flagged > 0 ? tr("%n to read with care", nullptr, flagged) : QString{}}));
    const bool waits = waiting + reply.result["pending"]["git"].toInt() > 0;
    m_apply->setVisible(waits);
    m_discard->setVisible(waits);
    m_undo->setVisible(!reply.result.isEmpty() && (made > 0 || !waits));
    m_caveat->say(caveatsOf(reply.result), Token::Warning);
    m_content->setVisible(m_listed > 0);
    m_empty->setVisible(m_listed == 0);
    m_empty->setText(!reply.ok()              ? reply.error
                     : m_run.isEmpty()        ? tr("Cordon keeps no changes of that run.")
                     : reply.result.isEmpty() ? tr("Loading…")
                                              : tr("No file differs from when this run began."));
}

void ChangesView::showSelection()
{
    m_detail->setChange(m_run, m_tree->selectedPath(), m_tree->selectedChange());
    m_one->setEnabled(!m_tree->selectedPath().isEmpty());
    const bool folder =
        m_tree->selectedChange().isEmpty() || m_tree->selectedChange()["type"] == "folder";
    if (m_tree->selectionIsPending())
        m_one->setText(folder ? tr("Apply this folder") : tr("Apply this file"));
    else
        m_one->setText(folder ? tr("Undo this folder") : tr("Undo this file"));
}

void ChangesView::perform(const QString& method, QJsonObject params)
{
    const QString run = params.value("sandbox").toString(m_run);
    params["sandbox"] = run;
    const Sandbox* sandbox = m_context.engine.sandboxes().find(run);
    const bool stops = method == "changes.discard";
    if (sandbox == nullptr || sandbox->state == Sandbox::State::Stopped
        || (!stops && sandbox->state == Sandbox::State::Paused)) {
        send(method, params);
        return;
    }
    auto* dialog = new FormDialog{
        window(), (stops ? tr("Stop %1 first?") : tr("Pause %1 first?")).arg(sandbox->name),
        stops                       ? tr("Stop and go on")
        : method == "changes.apply" ? tr("Pause")
                                    : tr("Pause and go on")};
    dialog->add(new Text{tr("Its files cannot be changed under it while it works.")});
    const auto goOn = [=, this](const Reply&) {
        if (method != "changes.apply")
            return send(method, params);
        // Until now, it could have replaced what the user was reading.
        m_outcome->say(tr("It is paused. Check its changes as they now stand, then apply them."),
                       Token::Accent);
        m_call->restart();
        showSelection();
    };
    dialog->ask([=, this] {
        m_context.link().call(stops ? "sandbox.stop" : "sandbox.pause", {{"sandbox", run}}, this,
                              dialog->finisher(goOn));
    });
}

void ChangesView::send(const QString& method, const QJsonObject& params)
{
    m_outcome->say(tr("Working…"), Token::Muted);
    m_context.link().call(method, params, this, [this, method](const Reply& reply) {
        report(method, reply);
        m_call->restart();
    });
}

void ChangesView::report(const QString& method, const Reply& reply)
{
    if (!reply.ok()) {
        m_outcome->say(reply.error, Token::Danger);
        return;
    }
    const int touched = reply.result["restored"].toInt() + reply.result["written"].toInt()
                        + reply.result["removed"].toInt();
    QStringList lines{method == "changes.discard" ? tr("The changes are discarded.")
                      : method == "changes.apply" ? tr("Applied %n change(s).", nullptr, touched)
                                                  : tr("Put back %n path(s).", nullptr, touched)};
    const int left = reply.result["left"].toInt();
    if (left > 0)
        lines.first() += ' ' + tr("Left %n alone:", nullptr, left);
    const QList<QJsonObject> problems = objectsOf(reply.result["problems"]);
    const QString top = textOf(reply.result["workspace"]) + '/';
    for (const QJsonObject& problem : problems.first(std::min<qsizetype>(problems.size(), 4))) {
        const QString path = textOf(problem["path"]);
        lines.append(tr("%1: %2").arg(path.mid(path.startsWith(top) ? top.size() : 0),
                                      localReason(textOf(problem["reason"]))));
    }
    m_outcome->say(lines.join('\n'), left > 0 ? Token::Warning : Token::Ok);
}

} // namespace cordon::ui
