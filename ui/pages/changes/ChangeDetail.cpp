#include "ui/pages/changes/ChangeDetail.h"

#include "ui/widgets/DiffView.h"
#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Parts.h"

namespace cordon::ui {
namespace {

QString warningsAbout(const QJsonObject& change)
{
    QStringList words;
    if (change["flag"].isString())
        words.append(ChangeDetail::tr(
                         "Your computer may run or obey this file (%1). Read it before you build.")
                         .arg(textOf(change["flag"])));
    if (change["edited_since"].toBool())
        words.append(ChangeDetail::tr(
            "It was edited outside the sandbox since, so Cordon will leave it alone."));
    if (change["kept"] == false)
        words.append(ChangeDetail::tr("Its old content was not kept, so this cannot be undone."));
    if (change["several"].toBool())
        words.append(ChangeDetail::tr("More than one change has this name."));
    return words.join(' ');
}

} // namespace

ChangeDetail::ChangeDetail(EngineLink& link, QWidget* action)
    : m_path{new Text{{}, Type::Code}}, m_warning{new Notice{"changeWarning"}},
      m_diff{new DiffView}, m_note{new EmptyState{"file", {}}}
{
    m_diff->setAccessibleName(tr("How the file changed"));
    m_path->setObjectName("changePath");
    m_path->setWordWrap(false);
    m_diff->loosen();
    fill(this, column(8, {row(8, {Grow{m_path}, action}), m_warning, Grow{m_diff}, Grow{m_note}}),
         0);
    const auto question = [this] {
        return m_question.isEmpty() ? std::nullopt : std::optional{m_question};
    };
    const auto answer = [this](const Reply& reply) {
        // Two names can be spelled alike, and neither may hide the other.
        QJsonObject shown;
        for (QJsonObject change : objectsOf(reply.result["changes"])) {
            if (change["pending"].toBool() != m_pending)
                continue;
            change["diff"] = shown.value("diff").toString() + change["diff"].toString();
            change["several"] = !shown.isEmpty();
            shown = change;
        }
        take(shown, reply.error);
    };
    m_call = new LiveCall{this, link, "changes.list", question, answer};
}

void ChangeDetail::setChange(const QString& run, const QString& path, const QJsonObject& change)
{
    const QJsonObject question =
        change.isEmpty() ? QJsonObject{}
                         : QJsonObject{{"sandbox", run}, {"path", path}, {"diffs", true}};
    const bool same =
        !question.isEmpty() && question == m_question && m_pending == change["pending"].toBool();
    m_question = question;
    m_pending = change["pending"].toBool();
    m_path->setText(change.isEmpty() && !path.isEmpty() ? inert(path.section('/', -1)) + '/'
                                                        : textOf(change["path"]));
    m_path->setToolTip(plainToolTip(inert(path)));
    if (!same)
        take(change,
             change.isEmpty() ? tr("Select a file to see how it changed.") : tr("Loading…"));
    m_call->restart();
}

void ChangeDetail::refresh()
{
    m_call->refresh();
}

void ChangeDetail::take(const QJsonObject& change, const QString& error)
{
    const QString diff = change["diff"].toString();
    if (std::exchange(m_shownDiff, diff) != diff)
        m_diff->setDiff(Diff::from(diff));
    m_diff->setVisible(!diff.isEmpty());
    m_note->setVisible(diff.isEmpty());
    m_warning->say(warningsAbout(change), Token::Warning);
    QStringList words{error, sentence(change["note"].toString())};
    if (change["from"].isString())
        words.append(tr("It was called %1.").arg(textOf(change["from"])));
    if (change["target"].isString())
        words.append(tr("It is a link to %1.").arg(textOf(change["target"])));
    words.removeAll(QString{});
    m_note->setText(words.isEmpty() ? tr("There is no text to compare.") : words.join(' '));
}

} // namespace cordon::ui
