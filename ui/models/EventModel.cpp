#include "ui/models/EventModel.h"

#include "ui/models/EngineState.h"

#include <QJsonArray>
#include <QTimer>

#include <utility>

namespace cordon::ui {
namespace {

/// Bundling may turn a whole page into one row.
constexpr int minNewRows = 40;
constexpr int maxPagesAtOnce = 25;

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
        return {Wording::action(event.action), Wording::actionIcon(event.action), Token::Text};
    case EventModel::TargetColumn:
        return {.word = Wording::target(event), .tone = Token::Text};
    default:
        return Wording::result(event);
    }
}

Status cellOf(const AuditEvent& newest, const Bundle& bundle, int column)
{
    switch (bundle.events > 1 ? column : -1) {
    case EventModel::SandboxColumn:
        return {.word = bundle.sandboxes.join(", "), .tone = Token::Text};
    case EventModel::ActionColumn:
        return {bundle.title(), "globe"};
    case EventModel::TargetColumn:
        return {bundle.target()};
    case EventModel::ResultColumn:
        return Wording::result({.status = "success"});
    default:
        return cellOf(newest, column);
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
    m_overrun = false;
    beginResetModel();
    m_events.clear();
    m_bundles.clear();
    endResetModel();
    request(std::nullopt, minNewRows, maxPagesAtOnce);
    emit changed();
}

void EventModel::loadOlder()
{
    if (m_hasOlder && !m_loading && !m_events.isEmpty())
        request(m_bundles.last().oldestSeq, rowCount() + minNewRows, maxPagesAtOnce);
}

void EventModel::setBundling(bool bundling)
{
    m_bundling = bundling;
    show(m_sandbox);
}

int EventModel::eventCount() const
{
    int count = 0;
    for (const Bundle& bundle : m_bundles)
        count += bundle.events;
    return count;
}

bool EventModel::joins(const Bundle& first, const Bundle& second) const
{
    return m_bundling && first.isRoutine && second.isRoutine;
}

void EventModel::request(std::optional<qint64> before, int wantedRows, int pages)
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
    m_engine.link().call("audit.list", query, this, [=, this](const Reply& reply) {
        if (number != m_request)
            return;
        m_loading = false;
        if (reply.ok()) {
            QList<AuditEvent> page;
            for (const auto& item : reply.result["events"].toArray())
                page.append(AuditEvent::from(item.toObject()));
            m_hasOlder = reply.result["more"].toBool();
            appendOlder(page);
            if (m_hasOlder && !page.isEmpty() && pages > 1
                && rowCount() < std::min(wantedRows, maxRows))
                return request(page.last().seq, wantedRows, pages - 1);
        } else if (m_engine.link().isUp()) {
            emit failed(reply.error);
        }
        flush();
    });
}

void EventModel::appendOlder(const QList<AuditEvent>& page)
{
    QList<AuditEvent> events;
    QList<Bundle> bundles;
    for (const AuditEvent& event : page) {
        const Bundle older = Bundle::of(event);
        if (QList<Bundle>& rows = bundles.isEmpty() ? m_bundles : bundles;
            !rows.isEmpty() && joins(rows.last(), older)) {
            rows.last().absorb(older);
        } else {
            events.append(event);
            bundles.append(older);
        }
    }
    if (rowCount() > 0)
        emit dataChanged(index(rowCount() - 1, 0), index(rowCount() - 1, ResultColumn));
    if (events.isEmpty())
        return;
    beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(events.size()) - 1);
    m_events.append(events);
    m_bundles.append(bundles);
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
    if (m_arrived.size() > maxRows) {
        m_arrived.removeFirst();
        m_overrun = true;
    }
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
    // The rows that are left must have no gap.
    if (std::exchange(m_overrun, false) && fresh.size() == maxRows) {
        m_hasOlder = true;
        if (rowCount() > 0)
            drop(0, rowCount());
    }
    prependNewer(fresh);
    if (rowCount() > maxRows) {
        m_hasOlder = true;
        drop(maxRows, rowCount() - maxRows);
    }
    emit changed();
}

void EventModel::prependNewer(const QList<AuditEvent>& fresh)
{
    QList<AuditEvent> events;
    QList<Bundle> bundles;
    for (const AuditEvent& event : fresh) {
        Bundle newer = Bundle::of(event);
        if (QList<Bundle>& rows = bundles.isEmpty() ? m_bundles : bundles;
            !rows.isEmpty() && joins(newer, rows.first())) {
            newer.absorb(rows.first());
            rows.first() = newer;
            (bundles.isEmpty() ? m_events : events).first() = event;
        } else {
            events.prepend(event);
            bundles.prepend(newer);
        }
    }
    if (rowCount() > 0)
        emit dataChanged(index(0, 0), index(0, ResultColumn));
    if (events.isEmpty())
        return;
    beginInsertRows({}, 0, static_cast<int>(events.size()) - 1);
    m_events = events + m_events;
    m_bundles = bundles + m_bundles;
    endInsertRows();
}

void EventModel::drop(int first, int count)
{
    beginRemoveRows({}, first, first + count - 1);
    m_events.remove(first, count);
    m_bundles.remove(first, count);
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
    const auto cell = [&] {
        return cellOf(m_events.at(index.row()), m_bundles.at(index.row()), index.column());
    };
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
        if (index.column() == ActionColumn)
            return icon(cell().icon, Token::Muted);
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
