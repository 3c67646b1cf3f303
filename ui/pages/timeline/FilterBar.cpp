#include "ui/pages/timeline/FilterBar.h"

#include "ui/widgets/Parts.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QJsonArray>
#include <QLineEdit>
#include <QShortcut>

namespace cordon::ui {
namespace {

constexpr int maxFilterChoices = 300;

} // namespace

FilterBar::FilterBar(EngineState& engine)
    : m_search{lineEdit("search", tr("Search the events"), tr("Search"))},
      m_sandbox{comboBox("filter", tr("Sandbox"), {{{}, tr("All sandboxes")}})},
      m_source{comboBox("source", tr("Source"),
                        {{{}, tr("Any source")},
                         {"agent", tr("Agent")},
                         {"user", tr("You")},
                         {"system", "Cordon"}})},
      m_action{
          comboBox("action", tr("Action"),
                   {{{}, tr("Any action")},
                    {"network http", tr("Network")},
                    {"file pending changes mount config undo", tr("Files")},
                    {"process", tr("Processes")},
                    {"git github gitlab package kubernetes mcp custom", tr("Sensitive actions")},
                    {"secret ssh scan", tr("Keys and scans")},
                    {"model", tr("Tokens")},
                    {"approval", tr("Approvals")},
                    {"sandbox", tr("Sandboxes")},
                    {"policy", tr("Rules and settings")},
                    {"alert", tr("Alerts")},
                    {"audit forward", tr("The log itself")}})},
      m_result{comboBox("result", tr("Result"),
                        {{{}, tr("Any result")},
                         {"violations", tr("Blocked")},
                         {"denied", tr("Denied")},
                         {"failed", tr("Failed")},
                         {"success", tr("Done")}})}
{
    m_search->setMaxLength(250);
    QBoxLayout* line = row(8, {});
    line->addWidget(m_search, 1);
    for (QComboBox* box : {m_sandbox, m_source, m_action, m_result}) {
        box->setFixedWidth(fontMetrics().horizontalAdvance(box->itemText(0)) + 56);
        box->view()->setMinimumWidth(26 * fontMetrics().averageCharWidth());
        box->setMaxVisibleItems(14);
        line->addWidget(box);
        connect(box, &QComboBox::currentIndexChanged, this, &FilterBar::changed);
    }
    fill(this, line, 0);

    auto* pause = new QTimer{this};
    pause->setSingleShot(true);
    pause->setInterval(std::chrono::milliseconds{300});
    pause->callOnTimeout(this, &FilterBar::changed);
    connect(m_search, &QLineEdit::textEdited, pause, qOverload<>(&QTimer::start));
    new QShortcut{QKeySequence::Find, this, m_search,
                  [this] { m_search->setFocus(Qt::ShortcutFocusReason); }};
    const auto offerAll = [this, &engine] {
        for (const Sandbox& sandbox : engine.sandboxes().records())
            offerSandbox(sandbox.name);
    };
    connect(&engine.sandboxes(), &QAbstractItemModel::rowsInserted, this, offerAll);
    offerAll();
    enableWhileUp(this, engine.link());
}

QJsonObject FilterBar::filter() const
{
    const bool violations = chosenIn(m_result) == "violations";
    QJsonObject chosen;
    for (const auto& [name, value] :
         Choices{{"text", m_search->text().trimmed()},
                 {"sandbox", chosenIn(m_sandbox)},
                 {"source", chosenIn(m_source)},
                 {"result", violations ? QString{} : chosenIn(m_result)}}) {
        if (!value.isEmpty())
            chosen[name] = value;
    }
    if (violations)
        chosen["violations"] = true;
    if (m_action->currentIndex() > 0)
        chosen["action"] = QJsonArray::fromStringList(chosenIn(m_action).split(' '));
    return chosen;
}

void FilterBar::setFilter(const QJsonObject& filter)
{
    const QSignalBlocker quiet{this};
    const QString sandbox = filter["sandbox"].toString();
    if (!sandbox.isEmpty() && !m_offered.contains(sandbox))
        m_sandbox->addItem(*m_offered.insert(sandbox), sandbox);
    m_search->setText(filter["text"].toString());
    choose(m_sandbox, sandbox);
    choose(m_source, filter["source"].toString());
    choose(m_action, filter["action"].isArray() ? textsOf(filter["action"]).join(' ')
                                                : filter["action"].toString());
    choose(m_result, filter["violations"].toBool() ? "violations" : filter["result"].toString());
}

void FilterBar::offerSandbox(const QString& name)
{
    if (!name.isEmpty() && m_offered.size() < maxFilterChoices && !m_offered.contains(name))
        m_sandbox->addItem(*m_offered.insert(name), name);
}

} // namespace cordon::ui
