#include "ui/models/EventModel.h"

#include "ui/models/EngineState.h"

#include <QJsonArray>
#include <QTimer>

#include <utility>

namespace cordon::ui {
namespace {

Status cellOf(const AuditEvent& event, int column)
{
    switch (column) {
    case EventModel::TimeColumn:
        return {Wording::moment(event.time)};
    case EventModel::SandboxColumn:
        return {.word = event.sandbox, .tone = Token::Text};
    case EventModel::SourceColumn: {
        Status source = Wording::source(event);
        source.icon.clear();
        return source;
    }
    case EventModel::ActionColumn:
        return {.word = Wording::action(event.action), .tone = Token::Text};
    case EventModel::TargetColumn:
        return {.word = Wording::target(event), .tone = Token::Text};
    default:
        return Wording::result(event);
    }
}

} // namespace

EventModel::EventModel(EngineState& engine, QObject* parent)
    : QAbstractTableModel{parent}, m_engine{engine}, m_flush{new QTimer{this}}
{
    m_flush->setSingleShot(true);
    m_flush->setInterval(std::chrono::milliseconds{100});
    connect(m_flush, &QTimer::timeout, this, &EventModel::flush);
    connect(&engine, &EngineState::recorded, this, &EventModel::queue);
    connect(&engine.link(), &EngineLink::cameUp, this, [this] {
        if (m_wanted)
            show(m_sandbox);
    });
}

void EventModel::show(const QString& sandbox)
{
    m_sandbox = sandbox;
    m_wanted = true;
    m_live = true;
    m_hasOlder = false;
    m_arrived.clear();
    beginResetModel();
    m_events.clear();
    endResetModel();
    request(std::nullopt);
    emit changed();
}

void EventModel::loadOlder()
{
    if (m_hasOlder && !m_loading && !m_events.isEmpty())
        request(m_events.last().seq);
}

void EventModel::request(std::optional<qint64> before)
{
    const int number = ++m_request;
    m_loading = m_engine.link().isUp();
    if (!m_loading)
        return;
    QJsonObject query{{"newest_first", true}, {"limit", pageRows}};
    if (!m_sandbox.isEmpty())
        query["sandbox"] = m_sandbox;
    if (before)
        query["before"] = *before;
    m_engine.link().call("audit.list", query, this, [this, number](const Reply& reply) {
        if (number != m_request)
            return;
        m_loading = false;
        if (reply.ok()) {
            QList<AuditEvent> page;
            for (const auto& item : reply.result["events"].toArray())
                page.append(AuditEvent::from(item.toObject()));
            m_hasOlder = reply.result["more"].toBool();
            appendOlder(page);
        } else if (m_engine.link().isUp()) {
            emit failed(reply.error);
        }
        flush();
    });
}

void EventModel::appendOlder(const QList<AuditEvent>& page)
{
    if (page.isEmpty())
        return;
    beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(page.size()) - 1);
    m_events.append(page);
    endInsertRows();
    if (rowCount() > maxRows) {
        m_live = false;
        m_arrived.clear();
        drop(0, rowCount() - maxRows);
    }
}

void EventModel::queue(const AuditEvent& event)
{
    const bool matches =
        m_sandbox.isEmpty() || event.sandbox == m_sandbox || event.sandboxId == m_sandbox;
    if (!m_wanted || !m_live || !matches)
        return;
    m_arrived.append(event);
    // A whole table of newer events pushes out every row, so dropping these leaves no gap.
    if (m_arrived.size() > maxRows + 1)
        m_arrived.removeFirst();
    if (!m_flush->isActive())
        m_flush->start();
}

void EventModel::flush()
{
    // A page that is on its way continues from the present last row.
    if (m_loading)
        return;
    QList<AuditEvent> fresh = std::exchange(m_arrived, {});
    const qint64 newest = m_events.isEmpty() ? -1 : m_events.first().seq;
    fresh.removeIf([newest](const AuditEvent& event) { return event.seq <= newest; });
    if (!fresh.isEmpty()) {
        beginInsertRows({}, 0, static_cast<int>(fresh.size()) - 1);
        for (const AuditEvent& event : fresh)
            m_events.prepend(event);
        endInsertRows();
    }
    if (rowCount() > maxRows) {
        m_hasOlder = true;
        drop(maxRows, rowCount() - maxRows);
    }
    emit changed();
}

void EventModel::drop(int first, int count)
{
    beginRemoveRows({}, first, first + count - 1);
    m_events.remove(first, count);
    endRemoveRows();
}

int EventModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_events.size());
}

int EventModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ResultColumn + 1;
}

QVariant EventModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const auto cell = [&] { return cellOf(m_events.at(index.row()), index.column()); };
    switch (role) {
    case Qt::DisplayRole:
        return cell().word;
    case Qt::ToolTipRole: {
        const Status status = cell();
        return plainToolTip(status.explanation.isEmpty() ? status.word : status.explanation);
    }
    case Qt::ForegroundRole:
        return color(cell().tone);
    case Qt::DecorationRole:
        return index.column() == ResultColumn ? icon(cell().icon, cell().tone) : QVariant{};
    case Qt::FontRole:
        return index.column() == TargetColumn ? fontFor(Type::Code) : QVariant{};
    default:
        return {};
    }
}

QVariant EventModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Time"),   tr("Sandbox"), tr("Source"),
                       tr("Action"), tr("Target"),  tr("Result")}
        .value(section);
}

} // namespace cordon::ui
